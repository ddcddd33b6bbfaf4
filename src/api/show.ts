import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readLogFile } from '../capture/log-file.js';
import { Recorder } from '../capture/recorder.js';
import { excerptReply, type Reply } from '../capture/reply.js';
import { bestEffort } from '../errors.js';
import { UNKNOWN_OUTCOME } from '../outcome.js';
import { describeRun } from '../read/output-frame.js';
import { type Options, resolveSettings, type Settings } from '../settings/settings.js';
import { JOURNAL_NAME } from '../store/layout.js';
import type { OutputLocation } from '../store/location.js';
import { findByPath, isLatest, resolveRef } from '../store/refs.js';
import { openOutput } from '../store/stored-output.js';
import { isBinary } from '../text/binary.js';
import { shellQuote } from '../text/format.js';
import { bufferSource } from '../text/source.js';

const BINARY_FILE_NOTE =
  'If it is an archive, or UTF-16 without a byte-order mark, unpack or convert it first.';
/** Below this the line that names the run would crowd out the output. */
const NAMING_BUDGET_TOKENS = 200;

/** The excerpt of a stored output, or of any log file, which is then saved. With neither, of the latest run. */
export async function show(target?: string, options: Options = {}): Promise<Reply> {
  const settings = resolveSettings(options);
  if (isLatest(target)) return showStored(resolveRef(target, settings), settings, true);
  const path = bestEffort(() => resolve(settings.cwd, target));
  const stats = path && target ? bestEffort(() => statSync(path)) : undefined;
  // A file wins over an id of the same name, and an id wins over a folder.
  if (!path || !stats) return showStored(resolveRef(target, settings), settings);
  const realPath = bestEffort(() => realpathSync(path)) ?? path;
  const stored = stats.isDirectory()
    ? bestEffort(() => resolveRef(target, settings))
    : (findByPath(path) ?? findByPath(realPath));
  return stored ? showStored(stored, settings) : showFile(path, withoutUnearnedTrust(settings, realPath));
}

function showStored(location: OutputLocation, settings: Settings, namesRun = false): Reply {
  const output = openOutput(location, settings);
  try {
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

async function showFile(path: string, settings: Settings): Promise<Reply> {
  const recorder = new Recorder(settings, { alwaysSave: true, label: `spill show ${shellQuote(path)}` });
  let notes: string[] | undefined;
  try {
    for await (const chunk of readLogFile(path)) {
      notes ??= isBinary(bufferSource(chunk)) ? [BINARY_FILE_NOTE] : [];
      recorder.push(chunk);
    }
  } catch (error) {
    recorder.abandon();
    throw error;
  }
  return recorder.finish(UNKNOWN_OUTCOME, notes);
}

/** A file in a session's folder that has lost its record must not gain trust by being saved again. */
function withoutUnearnedTrust(settings: Settings, path: string): Settings {
  if (!existsSync(join(dirname(path), JOURNAL_NAME))) return settings;
  return { ...settings, provenance: { ...settings.provenance, producerTrustClass: undefined } };
}
