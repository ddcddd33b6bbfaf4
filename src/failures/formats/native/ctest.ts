import type { LineRange } from '../../failure.js';
import { failureOf, placesIn } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, partOf, type Row, rowsAt, rowsFrom, spanOf } from '../rows.js';
import { runsOf, testReport, totalOf } from '../tally.js';
import { CTEST_NUMBER, GOOGLETEST_FAILED } from './googletest.js';

// `2/4 Test #2: cart .........***Failed    0.00 sec`
const RESULT =
  /^ *(?:\d+\/\d+ )?Test +#(?<number>\d+): (?<name>.+?) \.+ *(?:\*\*\*)?(?<result>[A-Z].*) [\d.]+ sec$/;
const NOT_FAILED = /^(?:Passed|Skipped|Not Run \(Disabled\))/;
const TOTAL = /^\d+% tests passed(?:, (?<failed>\d+) tests? failed)? out of \d+/;
const LIST = /^The following tests FAILED:/;
const END_OF_OUTPUT = anyOf(RESULT, TOTAL, /^ +Start +\d+: |^test \d+$|^The following tests passed/);
const COMPLAINT = /fail|error|assert|expected|exception|fatal/i;
const PLACE = /(?:^|\s)(?<file>[^\s:(]+\.\w{1,4})[:(](?<line>\d+)/;

export const ctest: Format = {
  name: 'ctest',
  clues: ['Test #', 'Test  ', '% tests passed', 'following tests FAILED'],
  landmark: anyOf(RESULT, TOTAL, LIST),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const failures: ReportedFailure[] = [];
    const explained: LineRange[] = matching(marks, LIST).map((row) =>
      spanOf(
        row,
        rowsFrom(lines, row.at + 1, (text) => /^\s+\d+ - |^Errors while running CTest/.test(text)),
      ),
    );
    let leftToGoogletest = 0;
    let isOneToOne = true;
    for (const run of runsOf(lines, landmarks, TOTAL)) {
      const results = matching(run, RESULT);
      for (const row of results) explained.push(spanOf(row));
      // With `--repeat`, the last try counts.
      for (const row of new Map(results.map((result) => [result.groups.number, result])).values()) {
        if (NOT_FAILED.test(row.groups.result ?? '')) continue;
        const output = outputOf(lines, row);
        // GoogleTest's own report says more, and has a format of its own.
        const inner = matching(output, GOOGLETEST_FAILED).length;
        if (inner === 0) failures.push(readFailure(row, output));
        else leftToGoogletest++;
        if (inner > 1) isOneToOne = false;
      }
    }
    const report = testReport(failures, matching(marks, TOTAL).map(totalOf), explained, isOneToOne);
    // Cut off before its total, it leaves GoogleTest's count in doubt too.
    if (!report) return { failures, totals: [], explained };
    if (report.statedCount !== undefined) report.statedCount -= leftToGoogletest;
    return report;
  },
};

/** What a test printed: above its result under `-V`, and below it under `--output-on-failure`. */
function outputOf(lines: Lines, result: Match): Row[] {
  let first = result.at;
  while (CTEST_NUMBER.test(lines.at(first - 1) ?? '')) first--;
  if (first === result.at) return rowsFrom(lines, first + 1, (text) => !END_OF_OUTPUT.test(text));
  return rowsFrom(lines, first, (_, at) => at < result.at)
    .filter(({ text }) => text.startsWith(`${result.groups.number}: `))
    .map(({ at, text }) => ({ at, text: text.replace(CTEST_NUMBER, '') }))
    .filter(({ text }) => !/^(?:Test command|Working Directory|Test timeout computed to be): /.test(text));
}

/** The output may be any program's, so it is not claimed: other formats and the general reader see it too. */
function readFailure(result: Match, output: Row[]): ReportedFailure {
  const complaints = matching(output, COMPLAINT);
  const placed = complaints.find(({ text }) => PLACE.test(text));
  const message = placed ?? complaints[0] ?? output.at(-1);
  const below = output.filter(({ at }) => at > (message?.at ?? 0)).slice(0, 4);
  return failureOf(spanOf(result), {
    name: partOf(result, 'name'),
    message: message ?? partOf(result, 'result'),
    place: placed && placesIn([placed], PLACE)[0],
    details: [...below, complaints.at(-1)],
  });
}
