// Finds single lines without collecting any. `rows.ts` collects them.
import type { LineRange } from '../failure.js';
import type { Lines } from './format.js';

/** The first position in a range whose line matches. */
export function firstMatch(lines: Lines, pattern: RegExp, first: number, last: number): number | undefined {
  const end = Math.min(last, lines.length - 1);
  for (let at = Math.max(0, first); at <= end; at++) if (pattern.test(lines.at(at) as string)) return at;
  return undefined;
}

export function lastMatch(lines: Lines, pattern: RegExp, first: number, last: number): number | undefined {
  const end = Math.max(0, first);
  for (let at = Math.min(last, lines.length - 1); at >= end; at--)
    if (pattern.test(lines.at(at) as string)) return at;
  return undefined;
}

/** The line without its indentation; empty if there is no such line. */
export function trimmed(lines: Lines, position: number | undefined): string {
  return position === undefined ? '' : (lines.at(position) ?? '').trim();
}

/** Tests print between their rows, but seldom more than this. */
const MAX_LINES_BETWEEN_ROWS = 200;

/** The rows of tests that lead up to a position, with what the tests printed. It reads few of them. */
export function stretchBefore(lines: Lines, row: RegExp, position: number, lowest: number): LineRange[] {
  const above = (at: number) => Math.max(lowest, at - MAX_LINES_BETWEEN_ROWS);
  const last = lastMatch(lines, row, above(position), position - 1);
  if (last === undefined) return [];
  for (let first = last; ; ) {
    const earlier = firstMatch(lines, row, above(first), first - 1);
    if (earlier === undefined) return [{ first, last }];
    first = earlier;
  }
}

/** The position of the first line below `at` that is not blank. */
export function nextText(lines: Lines, at: number): number {
  while (lines.at(++at) === '');
  return at;
}
