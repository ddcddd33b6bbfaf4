import { failedTest } from '../account.js';
import type { Format, Lines, Report } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readTraceback } from './traceback.js';

const TOTALS = /^=* ?tests finished: \d+ passed/;
const HEADING = /^_* ?(\S+\.py(?:::?\w+)?) ?_*$/;
const ROW = /^test_\w+ .*\b(?:ok|[FEfXswT])\b|\[(?:OK|FAIL)\]$/;

/** SymPy's own runner, `bin/test`. */
export const sympy: Format = {
  name: 'sympy',
  clues: ['____\n', '____\r', 'finished: '],
  landmark: anyOf(/^_{40,}$/, TOTALS),
  read(lines, landmarks) {
    const own = landmarks.filter(
      (at) => TOTALS.test(lines.at(at) as string) || HEADING.test(lines.at(at + 1) ?? ''),
    );
    return readRuns(lines, own, { closes: TOTALS }, (run, room) => readRun(lines, run, room.first));
  },
};

function readRun(lines: Lines, run: number[], lowest: number): Report {
  const totals = run.find((at) => TOTALS.test(lines.at(at) as string));
  const failures = run
    .filter((at) => at !== totals)
    .map((first, index) => {
      const end = run[index + 1];
      const thrown = readTraceback(lines, first + 2, (end ?? lines.length) - 1);
      const name = HEADING.exec(lines.at(first + 1) as string)?.[1] as string;
      return failedTest(name, thrown, { first, last: end ? end - 1 : thrown.last }, first + 1);
    });
  const explained = stretchBefore(lines, ROW, run[0] as number, lowest);
  // The totals wrap at 80 columns.
  const end = totals === undefined ? undefined : firstMatch(lines, /in [\d.]+ seconds/, totals, totals + 2);
  if (totals === undefined || end === undefined) return { failures, totals: [], explained };
  const positions = [...new Set([totals, Math.min(totals + 1, end), end])];
  const text = positions.map((at) => lines.at(at)).join(' ');
  const statedCount = countIn(text, /(\d+) failed/) + countIn(text, /(\d+) exceptions/);
  return { failures, totals: positions, statedCount, explained };
}
