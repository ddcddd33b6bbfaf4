import { failureOf, gistOf, placesIn } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { distinct, matching, partOf, type Row, rowsAt, rowsFrom, rowsUntil, spanOf } from '../rows.js';
import { nextText } from '../scan.js';
import { runsOf, testReport, totalOf } from '../tally.js';
import { ownRubyFrames, RUBY_FRAME } from './ruby-frames.js';

// Rails leaves the number out.
const OPENING = /^(?: *\d+\) )?(?:Failure|Error):$/;
// `CartTest#test_adds [test/cart_test.rb:6]:`
const TITLE = /^(?<name>[^#]+#.+?)(?: \[(?<file>[^[\]]+):(?<line>\d+)\]:?|:)$/;
// minitest-reporters: ` FAIL CartTest#test_adds (0.01s)`, before 1.5 ` FAIL["test_adds", …`, and as a spec's row.
const REPORTED = [
  /^ ?(?:FAIL|ERROR) (?<name>[^\s#]+#.+) \([\d.]+s\)$/,
  /(?:FAIL|ERROR)\["(?<name>test_[^"]+)", /,
  /^ {2}(?<name>test_.*?\S) +(?:FAIL|ERROR) \([\d.]+s\)$/,
];
// The second of those repeats the name below.
const SUBTITLE = /^ test_.*#\S+ \([\d.]+s\)$/;
const WRAPPER = /^Minitest::(?:Assertion|UnexpectedError): /;
const TOTAL =
  /^\d+ (?:runs|tests), \d+ assertions, (?<failed>\d+) failures, (?<errors>\d+) errors, \d+ skips/;
const PROGRESS = / = [\d.]+ s = [.SFE]$/;
const RERUN = /^(?:bin\/)?(?:rails )?test (?<file>\S+):(?<line>\d+)$/;
const END = anyOf(OPENING, ...REPORTED, TOTAL, RERUN, /^ *\d+\) Skipped:$| (?:PASS|SKIP) \([\d.]+s\)$/);

export const minitest: Format = {
  name: 'minitest',
  clues: [
    'Failure:',
    'Error:',
    ' assertions, ',
    '#test_',
    ' s = ',
    '["test_',
    'FAIL (',
    'ERROR (',
    'FAIL\x1b',
    'ERROR\x1b',
  ],
  landmark: anyOf(OPENING, ...REPORTED, TOTAL, PROGRESS),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    // Some reporters print a failure as it happens and again at the end.
    const runs = runsOf(lines, landmarks, TOTAL).map((run) =>
      run.flatMap((mark) => readFailure(lines, mark)),
    );
    return testReport(
      runs.flatMap((printed) => distinct(printed, ({ name, file }) => `${name} ${file}`)),
      matching(marks, TOTAL).map(totalOf),
      [...runs.flat(), ...matching(marks, PROGRESS).map((row) => spanOf(row))],
    );
  },
};

function readFailure(lines: Lines, mark: Row): ReportedFailure[] {
  const isOpening = OPENING.test(mark.text);
  const [title] = isOpening
    ? matching(rowsAt(lines, [mark.at + 1]), TITLE)
    : REPORTED.flatMap((pattern) => matching([mark], pattern));
  if (!title) return [];
  const body = rowsFrom(lines, title.at + 1, (text, at) =>
    // A blank line ends the report, unless the backtrace is still to come.
    text === '' ? /^ {4}\S|^Did you mean/.test(lines.at(at + 1) ?? '') : !END.test(text),
  );
  const rerun = matching(rowsAt(lines, [nextText(lines, spanOf(title, body).last)]), RERUN);
  const [message, ...rest] = rowsUntil(body, RUBY_FRAME).filter(({ text }) => !SUBTITLE.test(text));
  const frames = ownRubyFrames(body);
  return [
    failureOf(spanOf(mark, [title, ...body, ...rerun]), {
      name: partOf(title, 'name'),
      message: message && { at: message.at, text: message.text.replace(WRAPPER, '') },
      place: placesIn([title], TITLE)[0] ?? frames[0] ?? placesIn(rerun, RERUN)[0],
      details: [...gistOf(rest), ...frames],
    }),
  ];
}
