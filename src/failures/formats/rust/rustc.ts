import type { LineRange } from '../../failure.js';
import { placesIn } from '../account.js';
import { compilerReport, type Diagnostic } from '../diagnostics.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, type Row, rowsAt, rowsFrom, rowsNear, spanOf } from '../rows.js';
import { totalOf } from '../tally.js';

const ERROR = /^error(?<code>\[E\d+\])?: (?<message>.+)/;
// `--message-format short`
const SHORT = /^(?<file>\S+\.rs):(?<line>\d+):(?<column>\d+): error(?:\[E\d+\])?: (?<message>.+)/;
const WARNING = /^warning: /;
const PLACE = /^ *--> (?<file>.+?):(?<line>\d+):(?<column>\d+)$/;
const TOTAL = /^error: (?:could not compile .* |aborting )due to (?:(?<failed>\d+) )?previous error/;
const CLOSING = /^error: [cC]ould not compile `/;
const ADVICE = /^(?:Some errors have detailed|For more information about (?:an|this) error)/;
const BODY = /^(?: *\d+ +[|+~-]| +(?:[|=]|-->|:::)| {6}|(?:help|note): |\.\.\.)/;

/** The Rust compiler, and Clippy. */
export const rustc: Format = {
  name: 'rustc',
  clues: ['error:', 'error[E', 'error\x1b', 'rustc --explain', 'detailed explanations'],
  landmark: anyOf(ERROR, SHORT, ADVICE),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = [
      ...matching(marks, ERROR).flatMap((opening) => readError(lines, opening)),
      ...matching(marks, SHORT).map((opening) => ({ opening })),
    ];
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      totals: matching(marks, TOTAL).map((row) =>
        totalOf({ ...row, groups: { failed: row.groups.failed ?? '1' } }),
      ),
      closings: matching(marks, CLOSING),
      explained: [...rustWarnings(lines, landmarks), ...matching(marks, ADVICE).map((row) => spanOf(row))],
    });
  },
};

/** Warnings are no news beside an error or a failed test. */
export function rustWarnings(lines: Lines, landmarks: number[]): LineRange[] {
  return rowsNear(lines, WARNING, landmarks).flatMap((row) => {
    const body = bodyOf(lines, row);
    return body.length > 0 || / generated \d+ warning/.test(row.text) ? spanOf(row, body) : [];
  });
}

function bodyOf(lines: Lines, opening: Row): Row[] {
  return rowsFrom(lines, opening.at + 1, (text) => BODY.test(text));
}

function readError(lines: Lines, opening: Match): Diagnostic | never[] {
  const body = bodyOf(lines, opening);
  const [place] = matching(body.slice(0, 3), PLACE);
  // Many tools print `error: `; only rustc follows it with an arrow or gives it a code.
  if (!place && !opening.groups.code) return [];
  const worded = body.filter(({ text }) => /\w/.test(text) && !text.includes('/rustc/'));
  const source = worded.find(({ text }) => text.trimStart().startsWith(`${place?.groups.line} `));
  const label = worded.find(({ text }) => /^ +\|[ |_-]*\^/.test(text));
  const first = [source ?? [], label ?? []].flat();
  return {
    opening: { ...opening, groups: { ...opening.groups, ...place?.groups } },
    body,
    place: placesIn(body.slice(0, 3), PLACE)[0],
    details: [...first, ...worded.filter((row) => !first.includes(row))],
  };
}
