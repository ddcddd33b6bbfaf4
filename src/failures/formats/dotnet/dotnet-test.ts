import { failureOf, fewFrames, gistOf, placesIn } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, partOf, type Row, rowsAt, rowsFrom, rowsUntil, spanOf } from '../rows.js';
import { type Total, testReport, totalOf } from '../tally.js';

// VSTest: `  Failed Shop.CartTest.Adds [21 ms]`, or `X` before .NET 5, and then one of these.
const VSTEST_LEAD = /^ *(?:Error Message|Stack Trace):$/;
const VSTEST = /^ {0,2}(?:Failed|X) +(?<name>.+?)(?: \[[^[\]]*[sm]\])?$/;
// Microsoft.Testing.Platform: `failed Adds (21ms)`.
const PLATFORM = /^failed (?<name>.+) \((?:\d+[hms]+ ?){1,4}\)$/;
// The terminal logger of .NET 9: `  Shop.CartTest.Adds (21ms): Error Message: …`.
const TERMINAL =
  /^ *(?:\S.*: error TESTERROR: )?(?<name>\S.*?) \((?:< )?(?:\d+[hms]+ ?){1,4}\): Error Message:(?<message>.*)/;
// The line above that: `CartTest.cs(9): error TESTERROR:`.
const TERMINAL_LEAD = /: error TESTERROR:$/;
const QUIET = /^ +(?:Passed|Skipped) \S.* \[[^[\]]*s\]$|^\[xUnit\.net [\d:.]+\] {5}/;
const TOTAL = /^(?:Failed|Passed)! +- Failed: +(?<failed>\d+), Passed: /;
const GRAND_TOTAL = /^Test summary: total: \d+, failed: (?<failed>\d+)/;
// Each count follows on a line of its own.
const TOTALS_HEADING = /^Total tests: \d+|^Test run summary: /;
const END = anyOf(
  PLATFORM,
  TERMINAL,
  TERMINAL_LEAD,
  QUIET,
  TOTAL,
  GRAND_TOTAL,
  TOTALS_HEADING,
  /^Test Run |^\[xUnit/,
);
const FRAME = /^\s*at .* in (?<file>(?:\w:)?[^:]+):(?:line )?(?<line>\d+)$/;

export const dotnetTest: Format = {
  name: 'dotnet test',
  clues: [
    'Error Message:',
    'Stack Trace:',
    '  Passed ',
    '  Skipped ',
    'Passed!',
    'Failed!',
    'failed ',
    'failed\x1b',
    '[xUnit.net',
    'Total tests: ',
    ' summary: ',
  ],
  landmark: anyOf(VSTEST_LEAD, PLATFORM, TERMINAL, QUIET, TOTAL, GRAND_TOTAL, TOTALS_HEADING),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const aboveLeads = rowsAt(
      lines,
      matching(marks, VSTEST_LEAD).map(({ at }) => at - 1),
    );
    const openings = [
      ...matching(aboveLeads, VSTEST),
      ...matching(marks, PLATFORM),
      ...matching(marks, TERMINAL),
    ];
    const totals = [
      ...matching(marks, TOTAL).map(totalOf),
      ...matching(marks, TOTALS_HEADING).flatMap((heading) => totalBelow(lines, heading)),
    ];
    return testReport(
      openings.map((opening) => readFailure(lines, opening)),
      totals.length > 0 ? totals : matching(marks, GRAND_TOTAL).map(totalOf),
      [
        ...matching(marks, QUIET).map((row) => spanOf(row, printedBy(lines, row))),
        ...matching(
          rowsAt(
            lines,
            openings.map(({ at }) => at - 1),
          ),
          TERMINAL_LEAD,
        ).map((row) => spanOf(row)),
      ],
    );
  },
};

function totalBelow(lines: Lines, heading: Row): Total[] {
  const rows = [
    heading,
    ...rowsFrom(lines, heading.at + 1, (text, at) => /^(?: |$)/.test(text) && at < heading.at + 9),
  ];
  const [failed] = matching(rows, /\b[Ff]ailed: (?<failed>\d+)/).map(totalOf);
  // Many a script prints `Total tests:` too.
  const isDotnet = matching(rows, /^ Total time: |^Test run summary|\. Skipped: \d+/).length > 0;
  return isDotnet ? [failed ?? { at: heading.at, failed: 0 }] : [];
}

function printedBy(lines: Lines, result: Row): Row[] {
  if (lines.at(result.at + 1) !== '  Standard Output Messages:') return [];
  return rowsFrom(
    lines,
    result.at + 1,
    (text) => text.startsWith(' ') && !END.test(text) && !VSTEST.test(text),
  );
}

function readFailure(lines: Lines, opening: Match): ReportedFailure {
  // A message may hold blank lines, but the first one after a frame ends the report.
  const body = rowsFrom(lines, opening.at + 1, (text, at) =>
    text === ''
      ? !/^\s+at /.test(lines.at(at - 1) ?? '')
      : !END.test(text) && !(VSTEST.test(text) && VSTEST_LEAD.test(lines.at(at + 1) ?? '')),
  );
  const said = rowsUntil(body, /^\s*(?:Stack Trace:|Standard Output Messages:|at \S+\()/);
  // MSTest opens with a line that only repeats the name.
  const [message, ...rest] = [partOf(opening, 'message'), ...said].filter(
    ({ text }) => !/^\s*(?:$|Error Message:$|Test method \S+ threw exception:$|from \S+\.dll )/.test(text),
  );
  // Libraries built with source links have paths under `/_/`.
  const frames = fewFrames(placesIn(body, FRAME).filter(({ file }) => !/^\/_\/src\//.test(file)));
  return failureOf(spanOf(opening, body), {
    name: partOf(opening, 'name'),
    message,
    place: frames[0],
    details: [
      ...gistOf(rest),
      matching(said, /^\s*-{3,}>? \w/).at(-1),
      ...frames,
      matching(said, /threw exception:$/)[0],
    ],
  });
}
