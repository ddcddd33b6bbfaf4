import type { Piece } from './huge-lines.js';
import { locateMatches, type Match } from './locate.js';
import type { Search } from './search.js';

/** A selected line, with the matches in it that no earlier page has shown. */
export interface Hit {
  line: number;
  matches: Match[];
  /** How many came before `matches`. */
  skipped: number;
}

/** No piece takes less of a page than this, or than its own length. */
const LEAST_ROW_BYTES = 64;

/**
 * Finds the matches in the first lines, somewhat more of them than `roomBytes` can show. `skip` passes over the
 * first line's first matches.
 */
export async function findHits(
  search: Search,
  lines: number[],
  skip: number,
  roomBytes: number,
): Promise<Hit[]> {
  const hits = new Map<number, Hit>();
  const pieces: Piece[] = [];
  let leastBytes = 0;
  for (const line of lines) {
    if (leastBytes > roomBytes) break;
    hits.set(line, { line, matches: [], skipped: 0 });
    const ofLine = search.query.invert ? [] : await search.piecesOf(line);
    pieces.push(...ofLine);
    for (const { start, end } of ofLine) leastBytes += Math.min(LEAST_ROW_BYTES, (end - start) / 4);
  }

  let count = 0;
  for await (const matches of locateMatches(search.view.source, pieces, search.query.expression)) {
    for (const match of matches) {
      const hit = hits.get(match.piece.line) as Hit;
      if (hit.line === search.query.fromLine && hit.skipped < skip) hit.skipped++;
      else hit.matches.push(match);
      // Every match takes at least a byte, so the page is full before these run out.
      if (hit.matches.length > 0 && ++count > roomBytes + 1)
        return [...hits.values()].filter(({ line }) => line <= hit.line);
    }
  }
  return [...hits.values()];
}
