import type { SavedLog } from '../../failures/ci/jobs.js';
import { isBinary } from '../../text/binary.js';
import { formatCount, oneLine } from '../../text/format.js';
import { bufferSource, LF } from '../../text/source.js';
import type { Recorder } from '../recorder.js';
import type { Entry, Log } from './entries.js';
import { NeedsFilter, unpack } from './unpack.js';

const NAMED_SKIPS = 3;
const NAME_LENGTH = 120;

/**
 * Saves several logs as one output, each under a line `==> name <==`, and notes in its record where each stands.
 * `maySkip` lets files that are not text be passed over. Returns the notes on that.
 */
export async function recordLogs(
  recorder: Recorder,
  logs: Log[],
  maySkip: boolean,
): Promise<{ saved: number; notes: string[] }> {
  const saved: SavedLog[] = [];
  const skipped: string[] = [];
  for (const log of logs) {
    const name = oneLine(log.name, NAME_LENGTH);
    let first: number | undefined;
    for (const entry of log.entries) {
      let lastByte: number | undefined = LF;
      for await (const chunk of textOf(entry, maySkip && (() => skipped.push(oneLine(entry.path, 60))))) {
        if (first === undefined) recorder.push(Buffer.from(`==> ${name} <==\n`));
        first ??= recorder.progress.lines + 1;
        recorder.push(chunk);
        lastByte = chunk.at(-1);
      }
      if (lastByte !== LF) recorder.push(Buffer.of(LF));
    }
    if (first !== undefined) saved.push({ first, last: recorder.progress.lines });
  }
  recorder.addToRecord({ logs: saved });
  const more = skipped.length > NAMED_SKIPS ? ` and ${formatCount(skipped.length - NAMED_SKIPS)} more` : '';
  const note = `Left out, since they are not plain text: ${skipped.slice(0, NAMED_SKIPS).join(', ')}${more}. Name one alone to see how to read it.`;
  return { saved: saved.length, notes: skipped.length > 0 ? [note] : [] };
}

async function* textOf(entry: Entry, skip: false | (() => unknown)): AsyncGenerator<Buffer> {
  let isFirst = true;
  try {
    for await (const chunk of unpack(entry.open(), entry)) {
      if (chunk.length === 0) continue;
      if (skip && isFirst && isBinary(bufferSource(chunk))) return void skip();
      isFirst = false;
      yield chunk;
    }
  } catch (error) {
    if (!skip || !(error instanceof NeedsFilter)) throw error;
    skip();
  }
}
