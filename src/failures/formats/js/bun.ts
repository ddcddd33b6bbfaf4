import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, lastMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const FAILED = /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/;
const STRAY = /^# Unhandled error between tests$/;
/** A long run lists its failed tests again. */
const LIST = /^\d+ tests? failed:$/;
const TOTALS = /^Ran \d+ tests? across \d+ files?\./;
const ROW = /^\((?:pass|fail|skip|todo)\) |^(?:::group::|##\[group\])?\S+\.[cm]?[jt]sx?:$/;
const CARET = /^ *\^$/;

/** `bun test` prints the failing source, then the error, and only then the row that names the test. */
export const bun: Format = {
  name: 'bun',
  clues: ['(fail) ', 'error between tests', ' failed:', ' across '],
  landmark: anyOf(FAILED, STRAY, LIST, TOTALS),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, room) => readRun(lines, run, room.first)),
};

function readRun(lines: Lines, run: number[], lowest: number): Report | undefined {
  const end = run.at(-1) as number;
  const list = run.find((at) => LIST.test(lines.at(at) as string)) ?? end + 1;
  const failures = run.flatMap((at, index) => {
    const text = lines.at(at) as string;
    if (STRAY.test(text)) return readStray(lines, at, run[index + 1] ?? lines.length);
    const name = at < list && FAILED.exec(text)?.[1];
    return name ? readFailure(lines, name, at, run[index - 1] ?? lowest) : [];
  });
  const failed = TOTALS.test(lines.at(end) as string)
    ? lastMatch(lines, /^ *\d+ fail$/, end - 6, end)
    : undefined;
  if (failed === undefined) return failures.length > 0 ? { failures, totals: [] } : undefined;
  const explained = stretchBefore(lines, ROW, failed, lowest);
  return { failures, totals: [failed, end], statedCount: countIn(lines.at(failed), /(\d+)/), explained };
}

function readError(lines: Lines, first: number, last: number) {
  const caret = lastMatch(lines, CARET, first, last);
  const opening = caret === undefined ? lastMatch(lines, /^\w*[Ee]rror: /, first, last) : caret + 1;
  const thrown = readJsError(lines, opening ?? last + 1, last);
  thrown.evidence.details.splice(
    Math.min(6, thrown.evidence.details.length),
    0,
    ...present(caret && caret - 1),
  );
  return thrown;
}

function readFailure(lines: Lines, name: string, row: number, lowest: number): ReportedFailure {
  const first = (lastMatch(lines, ROW, lowest, row - 1) ?? Math.min(lowest, row - 1)) + 1;
  // A timeout is told below the row: `  ^ this test timed out after 5000ms.`
  const hasNote = lines.at(row + 1)?.startsWith('  ^ ');
  const thrown = hasNote ? readJsError(lines, row + 1, row + 1) : readError(lines, first, row - 1);
  return failedTest(name, thrown, { first, last: hasNote ? row + 1 : row }, row);
}

/** A file that does not load, between two rules. */
function readStray(lines: Lines, first: number, limit: number): ReportedFailure {
  const last = firstMatch(lines, /^-{10,}$/, first + 2, limit) ?? first;
  const file = lines.at(first - 2)?.replace(/:$/, '');
  return failedTest(
    file || 'Unhandled error',
    readError(lines, first + 2, last - 1),
    { first, last },
    file ? first - 2 : first,
  );
}
