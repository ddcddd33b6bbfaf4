import { failedTest } from '../account.js';
import type { Format, Lines, Report } from '../format.js';
import { anyOf } from '../pattern.js';
import { oncePerTest, readRuns } from '../runs.js';
import { firstMatch, lastMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

/** `Chrome 120.0 (Linux x86_64) cart rounds the tax FAILED`, with the error below it behind tabs. */
const FAILED = /^(\w[^()]* \([^()]*\)) (.+) FAILED$/;
/** The row of progress is drawn again and again. Only its last frame has two durations. */
const TOTALS = /: Executed \d+ of \d+ .*\((?!0 secs)[\d.]+ (?:mins? [\d.]+ )?secs? \/ [^)]*\)$/;
const UNFINISHED = /ERROR|DISCONNECTED/;
const PROGRESS = /: Executed \d+ of \d+ (?!.*ERROR)/;

export const karma: Format = {
  name: 'karma',
  clues: ['ILED\n', 'ILED\r', 'ILED\x1b[39m', ' secs / '],
  landmark: anyOf(FAILED, TOTALS),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, room) => readRun(lines, run, room.first)),
};

function readRun(lines: Lines, run: number[], lowest: number): Report | undefined {
  const totals = run.filter((at) => TOTALS.test(lines.at(at) as string));
  const entries = run.flatMap((first) => {
    const name = FAILED.exec(lines.at(first) as string)?.[2];
    if (!name || !lines.at(first + 1)?.startsWith('\t')) return [];
    const end = firstMatch(lines, /^[^\t]/, first + 1, lines.length) ?? lines.length;
    const last = lastMatch(lines, /\S/, first, end - 1) as number;
    return failedTest(name, readJsError(lines, first + 1, last), { first, last });
  });
  if (entries.length === 0 && totals.length === 0) return undefined;
  const text = lines.at(totals[0] ?? -1);
  const statedCount =
    text === undefined || UNFINISHED.test(text) ? undefined : countIn(text, /\((\d+) FAILED\)/);
  const { failures, echoes } = oncePerTest(entries, statedCount);
  return {
    failures,
    totals,
    statedCount,
    explained: [...echoes, ...stretchBefore(lines, PROGRESS, run.at(-1) as number, lowest)],
  };
}
