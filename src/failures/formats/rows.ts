import type { LineRange } from '../failure.js';
import { mergeRanges } from '../ranges.js';
import type { Lines } from './format.js';

/** A line, or the part of it that matters, and where it is. */
export interface Row {
  at: number;
  text: string;
}

/** A row that matched a pattern, with the pattern's named groups. */
export interface Match extends Row {
  groups: Record<string, string | undefined>;
}

const MAX_BLOCK_ROWS = 3000;

/** The lines from `first` on for as long as they belong, without the blank ones. A huge block loses its middle. */
export function rowsFrom(lines: Lines, first: number, belongs: (text: string, at: number) => boolean): Row[] {
  const rows: Row[] = [];
  for (let at = first; at < lines.length; at++) {
    const text = lines.at(at) ?? '';
    if (!belongs(text, at)) break;
    if (text !== '' && rows.push({ at, text }) === MAX_BLOCK_ROWS) {
      rows.splice(MAX_BLOCK_ROWS / 3, MAX_BLOCK_ROWS / 3);
    }
  }
  return rows;
}

export function rowsAt(lines: Lines, positions: number[]): Row[] {
  return positions.map((at) => ({ at, text: lines.at(at) ?? '' }));
}

/** For rows too common to be landmarks, such as those of passing tests, once a failure makes them matter. */
function rowsLike(lines: Lines, pattern: RegExp, { first, last }: LineRange): Row[] {
  const rows: Row[] = [];
  for (let at = Math.max(0, first); at <= last && at < lines.length; at++) {
    const text = lines.at(at) ?? '';
    if (pattern.test(text)) rows.push({ at, text });
  }
  return rows;
}

const REACH_LINES = 2000;
const MAX_WALKED_LINES = 20_000;

/** The same, a little way above each landmark. In a huge output, only above the last ones. */
export function rowsNear(lines: Lines, pattern: RegExp, landmarks: number[]): Row[] {
  const ranges = mergeRanges(landmarks.map((at) => ({ first: at - REACH_LINES, last: at })));
  let left = MAX_WALKED_LINES;
  const rows = ranges.reverse().map(({ first, last }) => {
    const range = { first: Math.max(first, last - left + 1), last };
    left -= last - range.first + 1;
    return rowsLike(lines, pattern, range);
  });
  return rows.reverse().flat();
}

/** The same in one run of a tool. Of a huge run, its landmarks and what is near them. */
export function rowsOfRun(lines: Lines, pattern: RegExp, run: LineRange, marks: Row[]): Row[] {
  if (run.last - run.first < MAX_WALKED_LINES) return rowsLike(lines, pattern, run);
  const near = rowsNear(
    lines,
    pattern,
    marks.map(({ at }) => at),
  );
  const rows = [...near, ...matching(marks, pattern)].filter(({ at }) => at >= run.first);
  return distinct(rows, ({ at }) => at).sort((a, b) => a.at - b.at);
}

export function matching(rows: Row[], pattern: RegExp): Match[] {
  const matches: Match[] = [];
  for (const { at, text } of rows) {
    const match = pattern.exec(text);
    if (match) matches.push({ at, text, groups: match.groups ?? {} });
  }
  return matches;
}

/** The part of a row that a named group took. */
export function partOf({ at, groups }: Match, group: string): Row {
  return { at, text: groups[group] ?? '' };
}

/** The rows before the first that matches. */
export function rowsUntil(rows: Row[], pattern: RegExp): Row[] {
  const end = rows.findIndex(({ text }) => pattern.test(text));
  return end < 0 ? rows : rows.slice(0, end);
}

/** The first of each, where equal keys mean the same thing. */
export function distinct<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** The same lines without what a tool puts before each, such as Maven's `[ERROR] `. */
export function withoutPrefix(lines: Lines, prefix: RegExp): Lines {
  return {
    length: lines.length,
    at: (position) => lines.at(position)?.replace(prefix, ''),
    pieces: (position) => lines.pieces(position),
  };
}

/** A row and the rows below it. */
export function spanOf({ at }: { at: number }, below: Row[] = []): LineRange {
  return { first: at, last: below.at(-1)?.at ?? at };
}
