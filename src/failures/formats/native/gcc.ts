import { placesIn } from '../account.js';
import { compilerReport, type Diagnostic, UNDERLINE } from '../diagnostics.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, type Row, rowsAt, rowsFrom, rowsNear, spanOf } from '../rows.js';

// `cart.c:4:20: error: no member named 'prize'`. javac, rustc and XCTest write so too, and have their own formats.
const ERROR =
  /^(?<file>(?:\w:)?[^\s:][^:]*(?:\.(?!java:|rs:)[\w+]+|\/\w+)):(?<line>\d+)(?::(?<column>\d+))?: (?:fatal )?error: (?<message>(?!-\[|[\w.]+ : ).+)/;
const WARNING = /^\S[^:]*:\d+(?::\d+)?: warning: /;
const NOTE = /^\S[^:]*:\d+(?::\d+)?: note: /;
const GUTTER = /^ *(?:\d+|\+\+\+)? +\|/;
// Where a template was used, which is often the only line of the project's own: gcc says so above, clang below.
const USED =
  /^(?<file>(?:\w:)?[^\s:][^:]*):(?<line>\d+)(?::\d+)?: +(?:required from |note: in instantiation of )/;
// How the compiler got to the next note or error.
const CONTEXT =
  /^In file included from |^ {8,}from \S+[:,]$|^\S[^:]*: In (?:instantiation|substitution) of |^\S[^:]*:[\d:]+ {2,}(?:recursively )?required /;
const MAX_CONTEXT_LINES = 60;
const LIBRARY = /^(?:\/usr\/(?!src\/)|\/Applications\/Xcode|\/Library\/)|\/include\/c\+\+\//;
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
      explained: [
        ...printed.flatMap(({ opening }) => contextOf(lines, opening).map((row) => spanOf(row))),
        ...rowsNear(lines, WARNING, landmarks).map((row) => spanOf(row, bodyOf(lines, row.at))),
      ],
    });
  },
};

function bodyOf(lines: Lines, openingAt: number) {
  return rowsFrom(lines, openingAt + 1, (text, at) => {
    if (ERROR.test(text) || WARNING.test(text) || CLOSING.test(text)) return false;
    if (NOTE.test(text) || GUTTER.test(text) || UNDERLINE.test(text)) return true;
    if (CONTEXT.test(text)) return NOTE.test(lines.at(pastContext(lines, at, 1)) ?? '');
    // Without a gutter, the source is above its underline, and a suggested fix below.
    const isIndented = /^ {4}/.test(text) && (at === openingAt + 1 || UNDERLINE.test(lines.at(at - 1) ?? ''));
    return isIndented || UNDERLINE.test(lines.at(at + 1) ?? '');
  });
}

/** The nearest line that is no context, upwards or downwards. gcc 14 quotes source within a context. */
function pastContext(lines: Lines, from: number, step: 1 | -1): number {
  const isContext = (at: number) => CONTEXT.test(lines.at(at) ?? '');
  const isQuotedInContext = (at: number) =>
    GUTTER.test(lines.at(at) ?? '') &&
    (isContext(at - 1) || (isContext(at - 2) && UNDERLINE.test(lines.at(at) ?? '')));
  let at = from + step;
  while (Math.abs(at - from) < MAX_CONTEXT_LINES && (isContext(at) || isQuotedInContext(at))) at += step;
  return at;
}

function contextOf(lines: Lines, opening: Row): Row[] {
  return rowsFrom(lines, pastContext(lines, opening.at, -1) + 1, (_, at) => at < opening.at);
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
  const uses = [...contextOf(lines, opening), ...notes].filter(
    ({ text }) => USED.test(text) && !LIBRARY.test(text),
  );
  // A library's header is not where the fix goes.
  const place = LIBRARY.test(opening.text) ? placesIn(uses, USED)[0] : undefined;
  return {
    opening,
    body,
    place,
    // One wrong use of a template sets off many errors within it.
    kindKey: place && `${place.file}:${place.line}`,
    details: [
      ...source.filter(({ text }) => !text.includes('`- error: ') && !text.startsWith('In file included')),
      ...uses.slice(0, 2),
      ...notes.slice(0, 3),
    ],
  };
}
