import type { Piece } from './huge-lines.js';
import { locateMatches, type Match } from './locate.js';
import type { Search } from './search.js';

/** A selected line, with the matches in it that no earlier page has shown. */
export interface Hit {
  line: number;
  matches: Match[];
  /** How many came before `matches`. */
  skipped: number;
  /** Whether others follow `matches`. */
  hasMore?: boolean;
}

/** About the least of a page that a long line or a long match takes. */
const LEAST_ROW_BYTES = 64;
/** A pattern such as `x*` matches at every byte of a long line, with nothing to show. */
const MAX_EMPTY_MATCHES = 100_000;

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

  const upTo = (last: number) => [...hits.values()].filter(({ line }) => line <= last);
  let matchedBytes = 0;
  let emptyMatches = 0;
  let previous: Piece | undefined;
  for await (const matches of locateMatches(search.view.source, pieces, search.query.expression)) {
    for (const match of matches) {
      if (previous && previous !== match.piece && emptyMatches > MAX_EMPTY_MATCHES)
        return upTo(previous.line);
      previous = match.piece;
      const hit = hits.get(match.piece.line) as Hit;
      if (!match.text) {
        emptyMatches++;
      } else if (hit.line === search.query.fromLine && hit.skipped < skip) {
        hit.skipped++;
      } else if (matchedBytes > roomBytes) {
        hit.hasMore = true;
        return upTo(hit.matches.length > 0 ? hit.line : hit.line - 1);
      } else {
        hit.matches.push(match);
        matchedBytes += Math.min(LEAST_ROW_BYTES, match.text.length);
      }
    }
  }
  return [...hits.values()];
}
