import { PLAIN } from '../reply/palette.js';
import type { Room } from '../reply/room.js';
import type { View } from '../text/view.js';
import type { Hit } from './hits.js';
import { formatRow, type Row, RowMaker, type RowStyle } from './rows.js';

export const SEPARATOR = '--';
const MAX_WIDTH_BYTES = 600;
const MIN_WIDTH_BYTES = 16;

export interface LayoutRequest extends Omit<RowStyle, 'widthBytes'> {
  view: View;
  hits: Hit[];
  /** The selected line after the last of `hits`, if it is known. */
  lineAfter: number | undefined;
  before: number;
  after: number;
  room: Room;
}

export interface Layout {
  rows: Row[];
  /** How many of the hits are shown in full. */
  finishedHits: number;
  /** Present if the page ends inside a line: how many of that line's matches have been shown. */
  skip?: number;
  /** The lines round a match, if they are more than a page holds. */
  cutContext?: { first: number; last: number };
}

/** As many hits as fit, each with its context, and never none. */
export function layOutHits(request: LayoutRequest): Layout {
  for (let widthBytes = MAX_WIDTH_BYTES; ; widthBytes = Math.floor(widthBytes / 2)) {
    const isLastTry = widthBytes < MIN_WIDTH_BYTES * 2;
    const layout = fillPage(request, new RowMaker(request.view, { ...request, widthBytes }), isLastTry);
    if (layout) return layout;
  }
}

/** Undefined if not even the first row fits, unless that is `forced` in. */
function fillPage(request: LayoutRequest, maker: RowMaker, forced: boolean): Layout | undefined {
  const { view, hits, before, after, room } = request;
  const take = (row: Row) => room.take(formatRow(row, PLAIN));
  const takeContext = (from: number, to: number, step: 1 | -1): Row[] => {
    const taken: Row[] = [];
    for (let line = from; line * step <= to * step; line += step) {
      const row = maker.context(line);
      if (!take(row)) break;
      taken.push(row);
    }
    return step === 1 ? taken : taken.reverse();
  };
  const rows: Row[] = [];

  for (const [index, hit] of hits.entries()) {
    const isFirst = rows.length === 0;
    const shownUpTo = rows.at(-1)?.line ?? 0;
    const first = hit.skipped > 0 ? hit.line : Math.max(shownUpTo + 1, hit.line - before);
    const nextHitLine = hits[index + 1]?.line ?? request.lineAfter ?? view.lineCount + 1;
    const last = Math.min(hit.line + after, nextHitLine - 1);
    const unfinished: Layout = { rows, finishedHits: index };
    if (before + after > 0 && !isFirst && first > shownUpTo + 1 && !room.take(SEPARATOR)) return unfinished;

    // A hit that has the page to itself keeps what context it can. Any other waits for the next page.
    let leading = isFirst ? [] : takeContext(hit.line - 1, first, -1);
    if (!isFirst && leading.length < hit.line - first) return unfinished;
    const own: Row[] = [];
    for (const row of maker.hit(hit)) {
      const isOnlyRow = isFirst && own.length === 0;
      if (take(row) || (isOnlyRow && forced)) own.push(row);
      else if (isOnlyRow) return undefined;
      else if (own.length === 0 || (!isFirst && before + after > 0)) return unfinished;
      else return { rows: [...rows, ...own], finishedHits: index, skip: row.matchesBefore };
    }
    if (hit.hasMore) {
      const skip = hit.skipped + hit.matches.length;
      return isFirst || before + after === 0
        ? { rows: [...rows, ...own], finishedHits: index, skip }
        : unfinished;
    }
    if (isFirst) leading = room.lending(after > 0 ? 0.5 : 1, () => takeContext(hit.line - 1, first, -1));
    const trailing = takeContext(hit.line + 1, last, 1);
    const isWhole = leading.length + trailing.length === last - first;
    if (!isWhole && !isFirst) return unfinished;
    for (const row of [...leading, ...own, ...trailing]) rows.push(row);
    if (!isWhole) return { rows, finishedHits: index + 1, cutContext: { first, last } };
  }
  return { rows, finishedHits: hits.length };
}
