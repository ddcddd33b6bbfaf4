import type { SavedLog } from '../../failures/ci/jobs.js';
import { isBinary } from '../../text/binary.js';
import { formatCount, oneLine, pluralize } from '../../text/format.js';
import { bufferSource, LF } from '../../text/source.js';
import type { Recorder } from '../recorder.js';
import type { Entry, Log } from './entries.js';
import { NeedsFilter, unpack } from './unpack.js';

const NAMED_SKIPS = 3;
const NAME_LENGTH = 120;

/**
 * Saves several logs as one output, each under a line `==> name <==`, and notes in its record where each stands.
 * `maySkip` lets files that are not text be passed over. Returns notes on what is left out, which stand outside any
 * envelope, and so have names only if `mayName`.
 */
export async function recordLogs(
  recorder: Recorder,
  logs: Log[],
  { maySkip, mayName }: { maySkip: boolean; mayName: boolean },
): Promise<{ saved: number; notes: string[] }> {
  const saved: SavedLog[] = [];
  const skipped: string[] = [];
  const empty: string[] = [];
  for (const log of logs) {
    const name = oneLine(log.name, NAME_LENGTH);
    const skippedBefore = skipped.length;
    let first: number | undefined;
    for (const entry of log.entries) {
      let lastByte: number | undefined = LF;
      for await (const chunk of textOf(entry, maySkip && (() => skipped.push(entry.path)))) {
        if (first === undefined) recorder.push(Buffer.from(`==> ${name} <==\n`));
        first ??= recorder.progress.lines + 1;
        recorder.push(chunk);
        lastByte = chunk.at(-1);
      }
      if (lastByte !== LF) recorder.push(Buffer.of(LF));
    }
    if (first !== undefined) saved.push({ first, last: recorder.progress.lines });
    else if (skipped.length === skippedBefore) empty.push(name);
  }
  recorder.addToRecord({ logs: saved });
  const listed = (names: string[]) => (mayName ? someOf(names) : pluralize(names.length, 'file'));
  const notes = [
    skipped.length > 0 &&
      `Left out, since they are not plain text: ${listed(skipped)}. Name one alone to see how to read it.`,
    empty.length > 0 && `Empty, and so of unknown status: ${listed(empty)}.`,
  ];
  return { saved: saved.length, notes: notes.filter((note) => note !== false) };
}

function someOf(names: string[]): string {
  const more = names.length > NAMED_SKIPS ? ` and ${formatCount(names.length - NAMED_SKIPS)} more` : '';
  return (
    names
      .slice(0, NAMED_SKIPS)
      .map((name) => oneLine(name, 60))
      .join(', ') + more
  );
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
