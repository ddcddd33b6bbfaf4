import type { LineRange } from '../../failure.js';
import { type Account, failureOf, gistOf, placesIn } from '../account.js';
import type { Format, ReportedFailure } from '../format.js';
import { after, anyOf } from '../pattern.js';
import { matching, partOf, type Row, rowsAt, rowsFrom, rowsUntil, spanOf, withoutPrefix } from '../rows.js';
import { testReport, totalOf } from '../tally.js';

/** `ctest -V` puts the test's number before each line. */
export const CTEST_NUMBER = /^\d+:(?: |$)/;
const START = /^\[ RUN {6}\] /;
// The closing list repeats these rows without their times.
export const GOOGLETEST_FAILED = /\[ {2}FAILED {2}\] (?<name>[^\s,]+)(?:, where .*)? \(\d+ ms\)$/;
const PASSED = /\[ {7}OK \] |\[ {2}SKIPPED \] /;
const TOTAL = /^\[ {2}(?:FAILED {2}\] (?<failed>\d+) tests?, listed|PASSED {2}\] \d+ tests?\.)/;
const LISTED = /^\[ {2}FAILED {2}\] |^ ?\d+ FAILED TESTS?$/;
// `cart_test.cc:4: Failure`, or with MSVC `cart_test.cc(4): error: Expected…`.
const FAULT = /^(?:unknown file|(?<file>.+?)[:(](?<line>\d+)\)?): (?:Failure$|error: (?<message>.*))/;

export const googletest: Format = {
  name: 'googletest',
  clues: ['[ RUN ', '  OK ]', '[  FAILED', '[  PASSED', '[  SKIPPED', ' FAILED TEST'],
  landmark: anyOf(after(CTEST_NUMBER, anyOf(START, TOTAL, LISTED)), GOOGLETEST_FAILED, PASSED),
  read(numbered, landmarks) {
    const lines = withoutPrefix(numbered, CTEST_NUMBER);
    const marks = rowsAt(lines, landmarks);
    const failures: ReportedFailure[] = [];
    const explained: LineRange[] = matching(marks, LISTED).map((row) => spanOf(row));
    let unfinished = matching(marks, START).length;
    for (const [index, mark] of marks.entries()) {
      const [failed] = matching([mark], GOOGLETEST_FAILED);
      if (!failed && !PASSED.test(mark.text)) continue;
      const above = marks[index - 1];
      const start = above && START.test(above.text) ? above : undefined;
      if (start) unfinished--;
      // `--gtest_brief` prints no start, so the report is all since the last result.
      const first = start?.at ?? (failed ? Math.max((above?.at ?? -1) + 1, mark.at - 30) : mark.at);
      if (!failed) {
        explained.push({ first, last: mark.at });
        continue;
      }
      const account = readFaults(rowsFrom(lines, first, (_, at) => at < mark.at));
      const span = { first: start?.at ?? account.place?.at ?? mark.at, last: mark.at };
      failures.push(failureOf(span, { name: partOf(failed, 'name'), ...account }));
    }
    return testReport(failures, matching(marks, TOTAL).map(totalOf), explained, unfinished === 0);
  },
};

function readFaults(rows: Row[]): Account {
  const [fault, ...others] = matching(rows, FAULT);
  if (!fault) return { details: rows.slice(1).slice(-3) };
  const below = rowsUntil(
    rows.filter(({ at }) => at > fault.at),
    FAULT,
  );
  const next = others[0];
  return {
    message: fault.groups.message ? partOf(fault, 'message') : below[0],
    place: placesIn([fault], FAULT)[0],
    details: [...gistOf(below), next, next && rows.find(({ at }) => at === next.at + 1)],
  };
}
