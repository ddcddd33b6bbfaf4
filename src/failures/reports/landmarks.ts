import { countNewlines } from '../../text/line-index.js';
import type { Block } from '../../text/source.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import type { Format } from '../formats/format.js';
import { ClueSearch } from './clues.js';
import type { PagedLines } from './lines.js';

export type Marker = Pick<Format, 'clues' | 'landmark'>;

/** Each may become a failure, so this bounds memory. A long line counts as several. */
const MAX_LANDMARKS = 25_000;
const USUAL_LENGTH = 200;
/** Past that, a format still gets its last few, among which are its totals. */
const CLOSING_LANDMARKS = 200;

export interface Landmarks {
  /** Line numbers in order, by format and then by lane. */
  found: Map<Marker, Map<string, number[]>>;
  areAll: boolean;
}

const searches = new WeakMap<Marker[], ClueSearch<Marker>>();

export function findLandmarks(view: View, lines: PagedLines, range: LineRange, markers: Marker[]): Landmarks {
  const search = searches.get(markers) ?? new ClueSearch(markers);
  searches.set(markers, search);
  const found: Landmarks['found'] = new Map();
  const closing = new Map<number[], number[]>();
  const numberOf = lineNumberer(view);
  let weight = 0;

  function add(marker: Marker, lane: string, line: number, text: string): void {
    const list = found.get(marker)?.get(lane) ?? [];
    // A line that is longer than a block comes once for each.
    if (list.at(-1) === line) return;
    weight += Math.max(1, text.length / USUAL_LENGTH);
    if (weight <= MAX_LANDMARKS) {
      if (list.push(line) === 1) found.set(marker, (found.get(marker) ?? new Map()).set(lane, list));
    } else if (list.length > 0) {
      const last = closing.get(list) ?? [];
      if (last.push(line) === 1) closing.set(list, last);
      if (last.length > 2 * CLOSING_LANDMARKS) last.splice(0, CLOSING_LANDMARKS);
    }
  }

  const span = {
    start: view.span(range.first).start,
    end: Math.min(view.source.size, view.span(range.last).end + 1),
  };
  const isComplete = search.run(view.source, span, (block, clued) => {
    const texts = lines.decode(block.bytes, clued);
    clued.forEach(({ start, owners }, at) => {
      // The first line of a block may have begun in the one before.
      const text = (start > 0 && texts[at]) || lines.text(numberOf(block, start));
      const own = lines.lanes.strip(text);
      owners.forEach((marker) => {
        // What looks like a prefix may be part of the tool's own line.
        const isInLane = own !== text && marker.landmark.test(own);
        if (isInLane || marker.landmark.test(text))
          add(marker, isInLane ? lines.lanes.nameOf(text) : '', numberOf(block, start), text);
      });
    });
  });
  for (const [list, last] of closing) list.push(...last);
  return { found, areAll: isComplete && weight <= MAX_LANDMARKS };
}

/** Gives the line numbers of offsets in blocks, asked in order, by counting on from the last. */
function lineNumberer(view: View): (block: Block, at: number) => number {
  let last: { block?: Block; at: number; line: number } = { at: 0, line: 0 };
  return (block, at) => {
    const line =
      block === last.block
        ? last.line + countNewlines(block.bytes, last.at, at)
        : view.lineAt(block.offset + at);
    last = { block, at, line };
    return line;
  };
}
