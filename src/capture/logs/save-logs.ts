import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { bestEffort } from '../../errors.js';
import { type Outcome, UNKNOWN_OUTCOME } from '../../outcome.js';
import type { Settings } from '../../settings/settings.js';
import { JOURNAL_NAME } from '../../store/layout.js';
import { findByPath } from '../../store/refs.js';
import { openOutput } from '../../store/stored-output.js';
import { formatSize, shellQuote } from '../../text/format.js';
import { lineBlocks } from '../../text/source.js';
import { isTrusted } from '../../trust/provenance.js';
import { Recorder } from '../recorder.js';
import type { Reply } from '../reply.js';
import type { Entry } from './entries.js';
import { type FoundLogs, findLogs } from './find-logs.js';
import { recordLogs } from './record-logs.js';
import { type Chunks, type Origin, unpack, unreadable } from './unpack.js';

/** Saves one log's text, and gives its excerpt. */
export function saveStream(
  bytes: Chunks,
  origin: Origin,
  settings: Settings,
  { state, exitCode, signal }: Outcome = UNKNOWN_OUTCOME,
  label?: string,
): Promise<Reply> {
  return record(settings, label, { state, exitCode, signal }, async (recorder) => {
    for await (const chunk of unpack(bytes, origin)) recorder.push(chunk);
    return [];
  });
}

/** Saves files, folders and archives as one output, and gives its excerpt. */
export async function saveFiles(names: readonly string[], given: Settings): Promise<Reply> {
  const paths = names.map((name) => resolve(given.cwd, name));
  const label = `spill show ${paths.map(shellQuote).join(' ')}`;
  const found: FoundLogs[] = [];
  try {
    for (const [at, path] of paths.entries()) found.push(await findLogs(path, names[at] as string));
    const logs = found.flatMap((one) => one.logs);
    const entries = logs.flatMap((log) => log.entries);
    // A file in a session's folder must neither gain trust nor lose its masks by being saved again.
    const fromStore = entries.filter(({ name }) => isInSessionFolder(name));
    for (const entry of fromStore) keepMasks(entry, given);
    const untrusted = { ...given.provenance, producerTrustClass: undefined };
    const settings = fromStore.length > 0 ? { ...given, provenance: untrusted } : given;
    const isCollection = found.some((one) => one.isCollection);
    const [only] = entries;
    if (only && names.length === 1 && !isCollection)
      return await saveStream(only.open(), only, settings, UNKNOWN_OUTCOME, label);

    const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
    if (bytes > settings.maxFileBytes) {
      const problem = `holds ${formatSize(bytes)} of logs, over the ${formatSize(settings.maxFileBytes)} limit on one output`;
      throw unreadable(paths.join(', '), `${problem}. Name fewer logs, or raise --max-file`);
    }
    return await record(settings, label, UNKNOWN_OUTCOME, async (recorder) => {
      const { saved, notes } = await recordLogs(recorder, logs, {
        maySkip: isCollection,
        mayName: isTrusted(settings.provenance),
      });
      if (saved === 0)
        throw unreadable(
          paths.join(', '),
          'holds no text, and links in a folder are not followed. Name the log files',
        );
      return notes;
    });
  } finally {
    for (const one of found) one.close();
  }
}

/** `fill` gives notes for the reply. If it throws, nothing is saved. */
async function record(
  settings: Settings,
  label: string | undefined,
  outcome: Outcome,
  fill: (recorder: Recorder) => Promise<string[]>,
): Promise<Reply> {
  const recorder = new Recorder(settings, { alwaysSave: true, label });
  let notes: string[];
  try {
    notes = await fill(recorder);
  } catch (error) {
    recorder.abandon();
    throw error;
  }
  return recorder.finish(outcome, notes);
}

const realPathOf = (path: string) => bestEffort(() => realpathSync(path)) ?? path;
const isInSessionFolder = (path: string) => existsSync(join(dirname(realPathOf(path)), JOURNAL_NAME));

function keepMasks(entry: Entry, settings: Settings): void {
  const location = findByPath(realPathOf(entry.name));
  if (!location) return;
  entry.open = async function* () {
    const { view, close } = openOutput(location, settings);
    try {
      for (const { bytes } of lineBlocks(view.source)) yield Buffer.from(bytes);
    } finally {
      close();
    }
  };
}
