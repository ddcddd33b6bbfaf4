// What `spill show` is given: an output that is in the store, or logs that are first saved there.
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { bestEffort, SpillError } from '../errors.js';
import { describeRun } from '../read/output-frame.js';
import { invalidOption } from '../settings/quantities.js';
import type { Settings } from '../settings/settings.js';
import type { OutputLocation } from '../store/location.js';
import { findByPath, isLatest, resolveRef } from '../store/refs.js';
import { openOutput, openRef, type StoredOutput } from '../store/stored-output.js';
import { toBuffer } from '../text/bytes.js';
import { shellQuote } from '../text/format.js';
import { lineBlocks, unmasked } from '../text/source.js';
import { isReadablePacking } from './logs/packing.js';
import { saveFiles, saveStream } from './logs/save-logs.js';
import { excerptReply, type Reply } from './reply.js';

/** A ref; a log file, a folder or an archive, or several of those; or a stream of one log's bytes. */
export type ShowTarget = string | readonly string[] | AsyncIterable<string | Uint8Array>;

/** Below this the line that names the run would crowd out the output. */
const NAMING_BUDGET_TOKENS = 200;

type Source = { stored: OutputLocation } | { files: string[] } | { stream: AsyncIterable<Buffer> };

export function locate(target: ShowTarget | undefined, settings: Settings): Source {
  if (isStream(target)) return { stream: asBuffers(target) };
  const names = [target].flat();
  // An empty list, as from a glob that matched nothing, must not mean the latest run.
  if (target !== undefined && (names.length === 0 || names.some((name) => typeof name !== 'string')))
    throw invalidOption('show', 'a ref, files or a stream', target, 'Leave it out for the latest run.');
  if (names.length > 1) return { files: names as string[] };
  const [first] = names;
  if (isLatest(first)) return { stored: resolveRef(first, settings) };
  const path = bestEffort(() => resolve(settings.cwd, first));
  const stats = path && first ? bestEffort(() => statSync(path)) : undefined;
  // A file wins over an id of the same name, and an id wins over a folder.
  if (!path || !stats) return { stored: resolveRef(first, settings) };
  const stored = stats.isDirectory()
    ? bestEffort(() => resolveRef(first, settings))
    : (findByPath(path) ?? bestEffort(() => findByPath(realpathSync(path))));
  return stored ? { stored } : { files: [first] };
}

function isStream(target: unknown): target is AsyncIterable<string | Uint8Array> {
  return Symbol.asyncIterator in Object(target);
}

async function* asBuffers(stream: AsyncIterable<string | Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of stream) yield toBuffer(chunk);
}

export async function showSource(source: Source, settings: Settings, namesRun: boolean): Promise<Reply> {
  if ('stream' in source)
    return saveStream(source.stream, { name: 'standard input', printedBy: '…' }, settings);
  if ('files' in source) return saveFiles(source.files, settings);
  const output = openOutput(source.stored, settings);
  try {
    if (isReadablePacking(output.view.source)) return await saveUnpacked(output, settings);
    const naming =
      namesRun && settings.budgetTokens >= NAMING_BUDGET_TOKENS
        ? [`the latest run is ${describeRun(output)}.`]
        : [];
    const record = { ...output.record, notes: [...naming, ...(output.record.notes ?? [])] };
    return excerptReply({ ...output, record }, settings);
  } finally {
    output.close();
  }
}

/** A command's gzip or UTF-16 is saved byte for byte, so its text becomes an output of its own, no more trusted than it. */
function saveUnpacked({ view, record, saved }: StoredOutput, settings: Settings): Promise<Reply> {
  const { producerTrustClass, source, sensitivity } = record;
  async function* bytes() {
    for (const block of lineBlocks(unmasked(view.source))) yield Buffer.from(block.bytes);
  }
  const origin = { name: saved.call, printedBy: `${saved.program} read ${saved.ref} --raw` };
  return saveStream(
    bytes(),
    origin,
    { ...settings, provenance: { producerTrustClass, source, sensitivity } },
    record,
  );
}

export async function savedOutput(source: Source, settings: Settings): Promise<StoredOutput> {
  if ('stored' in source) return openOutput(source.stored, settings);
  const { path, notes } = await showSource(source, settings, false);
  if (path) return openRef(path, settings);
  const name = 'files' in source ? source.files.map(shellQuote).join(' ') : 'standard input';
  throw new SpillError(
    'NOT_SAVED',
    `logs are compared in the store, and ${name} is not there. ${notes.join(' ')}`,
  );
}
