import type { LineRange } from '../failure.js';
import { failureOf, type Place } from './account.js';
import type { Report } from './format.js';
import { distinct, type Match, partOf, type Row, spanOf } from './rows.js';
import { sumOf, type Total } from './tally.js';

/** One error of a compiler. */
export interface Diagnostic {
  /** Has the group `message`, and perhaps `file`, `line` and `column`. */
  opening: Match;
  body?: Row[];
  /** By default, the body without rows that only underline. */
  details?: Row[];
  /** Where another line gives the place, or a better one than the opening's. */
  place?: Place;
  /** Where the body completes the opening's message. */
  message?: string;
  kindKey?: string;
}

/** How a compiler's report ends: with its totals, or else with a line of the build's that says it is over. */
export interface Ending {
  totals?: Total[];
  closings?: Row[];
  explained?: LineRange[];
}

/** Underlines a part of the source line above it: `    ^~~~`, or `   |   ^~~` in a gutter. */
export const UNDERLINE = /^[\s|~]*\^[\s~^]*$/;

const MAX_DETAILS = 10;

/** An error that is printed again, for another target or in the build's summary, counts once. */
export function compilerReport(
  printed: Diagnostic[],
  { totals = [], closings = [], explained = [] }: Ending,
): Report | undefined {
  const diagnostics = distinct(printed, ({ opening: { groups } }) =>
    [groups.file, groups.line, groups.column, groups.message].join(),
  );
  const lastAt = diagnostics.at(-1)?.opening.at;
  if (lastAt === undefined) return undefined;
  const isClosed = [...totals, ...closings].some(({ at }) => at > lastAt);
  // Totals count repeats, and builds hide some of them, so they only bound the number.
  const isBorneOut =
    totals.length === 0 ||
    (diagnostics.length <= sumOf(totals) && totals.every(({ failed }) => failed <= printed.length));
  return {
    failures: diagnostics.map(failureOfDiagnostic),
    totals: totals.map(({ at }) => at),
    statedCount: isClosed && isBorneOut ? diagnostics.length : undefined,
    explained: [...explained, ...printed.map(({ opening, body }) => spanOf(opening, body))],
  };
}

function failureOfDiagnostic({ opening, body = [], details = body, place, message, kindKey }: Diagnostic) {
  const { file, line } = opening.groups;
  return failureOf(spanOf(opening, body), {
    message: message ? { at: opening.at, text: message } : partOf(opening, 'message'),
    kindKey,
    place: place ?? (file && line ? { at: opening.at, file, line: Number(line) } : undefined),
    details: details.filter(({ text }) => !UNDERLINE.test(text)).slice(0, MAX_DETAILS),
  });
}
