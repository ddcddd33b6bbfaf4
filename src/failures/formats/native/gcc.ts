import { compilerReport, type Diagnostic, UNDERLINE } from '../diagnostics.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, rowsAt, rowsFrom, rowsNear, spanOf } from '../rows.js';

// `cart.c:4:20: error: no member named 'prize'`. javac, rustc and XCTest write so too, and have their own formats.
const ERROR =
  /^(?<file>(?:\w:)?[^\s:][^:]*\.(?!java:|rs:)[\w+]+):(?<line>\d+)(?::(?<column>\d+))?: (?:fatal )?error: (?<message>(?!-\[|[\w.]+ : ).+)/;
const WARNING = /^\S[^:]*:\d+(?::\d+)?: warning: /;
const NOTE = /^\S[^:]*:\d+(?::\d+)?: note: /;
const GUTTER = /^ *(?:\d+|\+\+\+)? +\|/;
// Where a template was used, which is often the only line of the project's own.
const REQUIRED = /: +required from here$/;
const LIBRARY = /^(?:\/usr\/|\/Applications\/Xcode|\/Library\/)/;
const CLOSING =
  /^(?:\d+ warnings? and )?\d+ errors? generated|^compilation terminated|^g?make(?:\[\d+\])?: \*\*\* |^ninja: build stopped|^\*\* \w+ FAILED \*\*|^Found \d+ errors? in /;

/** gcc and clang, and all that write errors as they do, such as swiftc and mypy. */
export const gcc: Format = {
  name: 'gcc',
  clues: [
    'error:',
    ' generated.',
    ' error in ',
    ' errors in ',
    'compilation terminated',
    ': *** ',
    'ninja: ',
    ' FAILED **',
  ],
  landmark: anyOf(ERROR, CLOSING),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = matching(marks, ERROR).map((opening) => readError(lines, opening));
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      closings: matching(marks, CLOSING),
      explained: rowsNear(lines, WARNING, landmarks).map((row) => spanOf(row, bodyOf(lines, row.at))),
    });
  },
};

function bodyOf(lines: Lines, openingAt: number) {
  return rowsFrom(lines, openingAt + 1, (text, at) => {
    if (ERROR.test(text) || WARNING.test(text) || CLOSING.test(text)) return false;
    if (NOTE.test(text) || GUTTER.test(text) || UNDERLINE.test(text)) return true;
    if (text.startsWith('In file included from ')) return NOTE.test(lines.at(at + 1) ?? '');
    // Without a gutter, the source is above its underline, and a suggested fix below.
    const isIndented = /^ {4}/.test(text) && (at === openingAt + 1 || UNDERLINE.test(lines.at(at - 1) ?? ''));
    return isIndented || UNDERLINE.test(lines.at(at + 1) ?? '');
  });
}

function readError(lines: Lines, opening: Match): Diagnostic {
  const body = bodyOf(lines, opening.at);
  const firstNote = matching(body, NOTE)[0]?.at ?? Infinity;
  const quoted = body.filter(({ at, text }) => at < firstNote && /\w/.test(text));
  // swiftc quotes the lines around the fault too.
  const source = quoted.filter(
    ({ text }) => !/^ *\d+ +\|/.test(text) || Number.parseInt(text, 10) === Number(opening.groups.line),
  );
  const notes = matching(body, NOTE).filter(({ text }) => !LIBRARY.test(text));
  const above = rowsAt(
    lines,
    [1, 2, 3].map((distance) => opening.at - distance),
  );
  return {
    opening,
    body,
    details: [
      ...source.filter(({ text }) => !text.includes('`- error: ') && !text.startsWith('In file included')),
      ...matching(above, REQUIRED),
      ...notes.slice(0, 3),
    ],
  };
}
