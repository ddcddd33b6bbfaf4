import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import { familiesOf } from '../kind.js';
import { rangesInBoth, startOfLast } from '../ranges.js';
import { alarmOf } from './alarm.js';
import { findBlocks, MAX_BLANK_LINES, MAX_BLOCK_LINES } from './blocks.js';
import { inReadingOrder, isInTask, type Line, readLines } from './lines.js';
import { OFFSETS_PER_KIND, type SearchResult } from './quick-search.js';
import { searchForAlarms } from './search-in-parts.js';
import { declaresFailure, EXIT } from './signals.js';

/** The part of an output that is read line by line. Its size does not depend on the output's. */
export interface Sample {
  /** In order within each lane, with jumps where lines were passed over. */
  lines: Line[];
  /** Every line from here on is in the sample. */
  tailStart: number;
  /** The lines of each kind that the quick search found before `tailStart`: how many, and where the first are. */
  earlier: Map<string, { count: number; offsets: number[] }>;
  /** False if those counts may be low. */
  countedAll: boolean;
}

export interface SampleSize {
  tailLines: number;
  /** How many alarming places before the tail are read. */
  places: number;
  placesPerKind: number;
}

/** After this many kinds that look alike, the next is worth half. */
const CROWD = 100;
const LINES_BEFORE_PLACE = 10;
const LINES_BEFORE_EXIT = 40;
const LINES_AFTER_PLACE = 30;
/** Other tasks' lines come between those of a report in a lane. */
const LINES_AFTER_PLACE_IN_LANE = 200;

/** Several times what an excerpt can show, within a bound on time and memory. */
export function sampleSizeFor(budgetTokens: number): SampleSize {
  const scale = Math.min(16, Math.max(1, Math.round(budgetTokens / 2000)));
  return { tailLines: 800 * scale, places: 48 * scale, placesPerKind: 4 * scale };
}

/** Reads the end of the ranges `within`, and round the most alarming places before that and the lines `alsoAt`. */
export function takeSample(
  view: View,
  size: SampleSize,
  alsoAt: readonly number[] = [],
  within: readonly LineRange[] = [{ first: 1, last: view.lineCount }],
): Sample {
  const tailStart = startOfLast(size.tailLines, within);
  const spans = rangesInBoth([{ first: 1, last: tailStart - 1 }], within)
    .filter(({ first, last }) => first <= last)
    .map(({ first, last }) => ({ start: view.span(first).start, end: view.span(last).end }));
  const found = searchForAlarms(view, spans);
  const places = rankPlaces(found, size.placesPerKind);
  const ranges = [
    ...places.slice(0, size.places).map(({ offset, traits }) => rangeRound(view.lineAt(offset), traits)),
    ...alsoAt.map((line) => rangeRound(line, 0)),
    { first: tailStart, last: view.lineCount },
  ].sort((a, b) => a.first - b.first);

  const read: Line[] = [];
  const readOn = (range: LineRange) => {
    for (const { first, last } of rangesInBoth([range], within)) {
      const firstUnread = Math.max(first, (read.at(-1)?.number ?? 0) + 1);
      if (firstUnread <= last) readLines(view, firstUnread, last, read);
    }
  };
  for (const range of ranges) {
    readOn(range);
    if (range.last < tailStart) readOn({ first: range.last + 1, last: range.last + linesToFinish(read) });
  }
  const lines = inReadingOrder(read);
  return { lines, earlier: mergeKinds(lines, found), tailStart, countedAll: found.countedAll };
}

function rangeRound(line: number, traits: number): LineRange {
  return {
    first: line - (traits & EXIT ? LINES_BEFORE_EXIT : LINES_BEFORE_PLACE),
    last: line + LINES_AFTER_PLACE,
  };
}

/** How many more lines the report that was read last may have. */
function linesToFinish(lines: readonly Line[]): number {
  const recent = lines.slice(-LINES_AFTER_PLACE - 1);
  if (new Set(recent.filter(isInTask).map(({ lane }) => lane)).size > 1) return LINES_AFTER_PLACE_IN_LANE;
  const block = findBlocks(recent).at(-1);
  const goesOn = block && block.last > block.head && block.last >= recent.length - 1 - MAX_BLANK_LINES;
  return goesOn ? MAX_BLOCK_LINES - LINES_AFTER_PLACE : 0;
}

/** Gives errors of one family one kind, and returns what the search found under those kinds. */
function mergeKinds(lines: Line[], { byKind }: SearchResult): Sample['earlier'] {
  const errors = lines.filter(({ traits }) => declaresFailure(traits));
  const searched = [...byKind].filter(([, { traits }]) => declaresFailure(traits));
  const families = familiesOf(
    new Set([...errors.map(({ kind }) => kind), ...searched.map(([kind]) => kind)]),
  );
  for (const line of errors) line.kind = families.get(line.kind) ?? line.kind;
  const earlier: Sample['earlier'] = new Map();
  for (const [kind, { count, offsets }] of searched) {
    const family = earlier.get(families.get(kind) ?? kind) ?? { count: 0, offsets: [] };
    earlier.set(families.get(kind) ?? kind, family);
    family.count += count;
    family.offsets.push(...offsets.slice(0, OFFSETS_PER_KIND - family.offsets.length));
  }
  return earlier;
}

/** Every kind comes before any repeat. Among equals, the first and the last come before those between. */
function rankPlaces({ byKind }: SearchResult, placesPerKind: number): { offset: number; traits: number }[] {
  return [...byKind.values()]
    .flatMap(({ traits, offsets, rank }, order) => {
      const nearEdge = 1 / (1 + Math.min(order, byKind.size - 1 - order) / 10);
      return offsets.slice(0, placesPerKind).map((offset, repeat) => ({
        offset,
        traits,
        worth: alarmOf(traits) / (1 + repeat + rank / CROWD) + nearEdge / 5,
      }));
    })
    .sort((a, b) => b.worth - a.worth);
}
