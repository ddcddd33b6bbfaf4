import { failedTest } from '../account.js';
import type { Format, Lines, Report } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readTraceback } from './traceback.js';

const RAN = /^Ran \d+ tests? in \d/;
// Django's parallel runner adds the test's duration.
const HEADING = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (.+)/;
const RULE = /^-{70}$/;
const ROW = /\.\.\. (?:ok|FAIL|ERROR|skipped.*|expected failure)$|^(?:ok|[.EFsx]+)$/;

/** Python's unittest, and the runners that are built on it: Django's and nose. */
export const unittest: Format = {
  name: 'unittest',
  clues: ['====\n', '====\r', ' tests in ', ' test in '],
  landmark: anyOf(/^={70}$/, RAN),
  read(lines, landmarks) {
    const own = landmarks.filter(
      (at) => RAN.test(lines.at(at) as string) || HEADING.test(lines.at(at + 1) ?? ''),
    );
    return readRuns(lines, own, { closes: RAN }, (run, room) =>
      readRun(lines, run, room.first, room.last + 1),
    );
  },
};

function readRun(lines: Lines, run: number[], lowest: number, next: number): Report {
  const ran = run.find((at) => RAN.test(lines.at(at) as string));
  const failures = run
    .filter((at) => at !== ran)
    .map((first, index) => {
      const end = run[index + 1];
      const last = (end ?? next) - (end !== undefined && end === ran ? 2 : 1);
      // The first line of the test's docstring may stand between its name and the rule.
      const rule = firstMatch(lines, RULE, first + 2, Math.min(first + 4, last)) ?? first + 1;
      const thrown = readTraceback(lines, rule + 1, last);
      const name = HEADING.exec(lines.at(first + 1) as string)?.[1] as string;
      return failedTest(
        name,
        thrown,
        { first, last: Math.max(first + 1, end ? last : thrown.last) },
        first + 1,
      );
    });
  const verdict =
    ran === undefined ? undefined : firstMatch(lines, /^(?:OK|FAILED|NO TESTS RAN)(?: \(|$)/, ran, ran + 4);
  const explained = stretchBefore(lines, ROW, run[0] as number, lowest);
  if (verdict === undefined) return { failures, totals: ran === undefined ? [] : [ran], explained };
  const text = lines.at(verdict);
  // Only Python 3.11 and later give an unexpected success a heading.
  const successes = failures.filter(({ first }) => lines.at(first + 1)?.startsWith('UNEXPECTED')).length;
  const statedCount =
    countIn(text, /(?<!expected )failures=(\d+)/) + countIn(text, /errors=(\d+)/) + successes;
  return { failures, totals: [ran as number, verdict], statedCount, explained };
}
