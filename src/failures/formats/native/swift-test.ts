import { groupBy } from '../../../group-by.js';
import type { LineRange } from '../../failure.js';
import { failureOf, placesIn } from '../account.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, partOf, rowsAt, rowsFrom, spanOf } from '../rows.js';
import { testReport, totalOf } from '../tally.js';

// `CartTests.swift:12: error: -[ShopTests.CartTests testAdds] : XCTAssertEqual failed…`; on Linux, `CartTests.testAdds :`.
const XCTEST_ISSUE = /^(?<file>[^:]+):(?<line>\d+): error: (?<name>-\[[^\]]+\]|[\w.]+) : (?<message>.*)/;
const XCTEST_RESULT = /^Test [cC]ase '(?<name>[^']+)' (?<result>passed|failed|skipped) /;
// Counts failed assertions, not tests, and follows each suite.
const XCTEST_TOTAL = /^\s*Executed \d+ tests?, with (?:\d+ tests? skipped and )?(?<failed>\d+) failures?/;
// `✘ Test adds() recorded an issue at CartTests.swift:12:5: Expectation failed: …`
const ISSUE =
  /^\S{1,2} {1,2}Test (?<name>.+?) recorded an issue (?:with .*? )?at (?<file>[^\s:]+):(?<line>\d+):\d+: (?<message>.*)/;
const RESULT =
  /^\S{1,2} {1,2}Test (?!run with )(?<name>.+?) (?:with \d+ test cases? )?(?<result>passed|failed) after /;
const TOTAL =
  /^\S{1,2} {1,2}Test run with \d+ tests? .*(?:passed after|failed after [\d.]+ seconds with (?<failed>\d+) issue)/;

/** XCTest and Swift Testing, which `swift test` runs one after the other. Both count issues, not tests. */
export const swiftTest: Format = {
  name: 'swift test',
  clues: [': error: ', "Test Case '", 'Executed ', 'recorded an issue', 'passed after', 'failed after'],
  landmark: anyOf(XCTEST_ISSUE, XCTEST_RESULT, XCTEST_TOTAL, ISSUE, RESULT, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const issues = [...matching(marks, XCTEST_ISSUE), ...matching(marks, ISSUE)];
    const results = [...matching(marks, XCTEST_RESULT), ...matching(marks, RESULT)];
    const failed = results.filter(({ groups }) => groups.result === 'failed');
    const tests = groupBy([...issues, ...failed], ({ groups }) => groups.name);
    const outermost = matching(marks, XCTEST_TOTAL).filter(({ at }) =>
      /^Test Suite '(?:All|Selected) tests'/.test(lines.at(at - 1) ?? ''),
    );
    const totals = [...outermost, ...matching(marks, TOTAL)].map(totalOf);
    const explained: LineRange[] = [...issues, ...results, ...matching(marks, XCTEST_TOTAL)].map((row) =>
      spanOf(row),
    );
    const failures = [...tests.values()].map((rows) => readFailure(lines, rows));
    const report = testReport(failures, totals, explained);
    const isBorneOut = report?.statedCount === issues.length && failed.length === failures.length;
    return report && { ...report, statedCount: isBorneOut ? failures.length : undefined };
  },
};

function readFailure(lines: Lines, [first, ...others]: [Match, ...Match[]]) {
  const comments = rowsFrom(lines, first.at + 1, (text) => /^[↳±] /.test(text));
  return failureOf(spanOf(first, comments), {
    name: partOf(first, 'name'),
    message: first.groups.message ? partOf(first, 'message') : undefined,
    place: [...placesIn([first], XCTEST_ISSUE), ...placesIn([first], ISSUE)][0],
    details: [...comments.slice(0, 4), ...others.filter(({ groups }) => groups.message).slice(0, 3)],
  });
}
