import type { View } from '../../text/view.js';
import { familiesOf } from '../kind.js';
import { alarmOf } from './alarm.js';
import { findBlocks, MAX_BLANK_LINES, MAX_BLOCK_LINES } from './blocks.js';
import { type Line, readLines } from './lines.js';
import { type SearchResult, searchForAlarms } from './quick-search.js';
import { declaresFailure } from './signals.js';

/** The part of an output that is read line by line. Its size does not depend on the output's. */
export interface Sample {
  /** In order, with jumps in their numbers where lines were passed over. */
  lines: Line[];
  /** Every line from here on is in the sample. */
  tailStart: number;
  /** How many lines of each kind the quick search found before `tailStart`. */
  earlierCounts: Map<string, number>;
  /** False if those counts may be low. */
  countedAll: boolean;
  /** Whether every error that the search found is in the sample. */
  hasEveryError: boolean;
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
const LINES_AFTER_PLACE = 30;

/** Several times what an excerpt can show, within a bound on time and memory. */
export function sampleSizeFor(budgetTokens: number): SampleSize {
  const scale = Math.min(16, Math.max(1, Math.round(budgetTokens / 2000)));
  return { tailLines: 800 * scale, places: 48 * scale, placesPerKind: 4 * scale };
}

/** Reads the end of an output, and round the most alarming places before that and the lines `alsoAt`. */
export function takeSample(view: View, size: SampleSize, alsoAt: readonly number[] = []): Sample {
  const tailStart = Math.max(1, view.lineCount - size.tailLines + 1);
  const found = searchForAlarms(
    view.source,
    [{ start: 0, end: view.span(tailStart).start }],
    size.placesPerKind,
  );
  const places = rankPlaces(found);
  const placeLines = places.slice(0, size.places).map(({ offset }) => view.lineAt(offset));
  const ranges = [...placeLines, ...alsoAt]
    .map((line) => ({
      first: line - LINES_BEFORE_PLACE,
      last: Math.min(view.lineCount, line + LINES_AFTER_PLACE),
    }))
    .concat({ first: tailStart, last: view.lineCount })
    .sort((a, b) => a.first - b.first);

  const lines: Line[] = [];
  for (const { first, last } of ranges) {
    const firstUnread = Math.max(first, (lines.at(-1)?.number ?? 0) + 1);
    if (firstUnread > last) continue;
    readLines(view, firstUnread, last, lines);
    if (last < view.lineCount && endsInsideBlock(lines))
      readLines(view, last + 1, Math.min(view.lineCount, last + MAX_BLOCK_LINES - LINES_AFTER_PLACE), lines);
  }
  const hasEveryError =
    found.countedAll &&
    places.slice(size.places).every(({ traits }) => !declaresFailure(traits)) &&
    [...found.byKind.values()].every(
      ({ traits, count, offsets }) => !declaresFailure(traits) || count === offsets.length,
    );
  return {
    lines,
    earlierCounts: mergeKinds(lines, found),
    tailStart,
    countedAll: found.countedAll,
    hasEveryError,
  };
}

/** Gives errors of one family one kind, and returns the search's counts under those kinds. */
function mergeKinds(lines: Line[], { byKind }: SearchResult): Map<string, number> {
  const errors = lines.filter(({ traits }) => declaresFailure(traits));
  const families = familiesOf(
    new Set(
      errors
        .map(({ kind }) => kind)
        .concat([...byKind].flatMap(([kind, { traits }]) => (declaresFailure(traits) ? kind : []))),
    ),
  );
  for (const line of errors) line.kind = families.get(line.kind) ?? line.kind;
  const counts = new Map<string, number>();
  for (const [kind, { count }] of byKind) {
    const family = families.get(kind) ?? kind;
    counts.set(family, (counts.get(family) ?? 0) + count);
  }
  return counts;
}

function endsInsideBlock(lines: readonly Line[]): boolean {
  const recent = lines.slice(-LINES_AFTER_PLACE - 1);
  const block = findBlocks(recent).at(-1);
  return block !== undefined && block.last > block.head && block.last >= recent.length - 1 - MAX_BLANK_LINES;
}

/** Every kind comes before any repeat. Among equals, the first and the last come before those between. */
function rankPlaces({ byKind }: SearchResult): { offset: number; traits: number }[] {
  return [...byKind.values()]
    .flatMap(({ traits, offsets, rank }, order) => {
      const nearEdge = 1 / (1 + Math.min(order, byKind.size - 1 - order) / 10);
      return offsets.map((offset, repeat) => ({
        offset,
        traits,
        worth: alarmOf(traits) / (1 + repeat + rank / CROWD) + nearEdge / 5,
      }));
    })
    .sort((a, b) => b.worth - a.worth);
}
