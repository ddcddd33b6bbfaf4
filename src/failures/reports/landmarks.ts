import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import type { Format } from '../formats/format.js';
import { ClueSearch } from './clues.js';
import type { PagedLines } from './lines.js';

export type Marker = Pick<Format, 'clues' | 'landmark'>;

/** Each may become a failure, so this bounds memory. */
const MAX_LANDMARKS = 40_000;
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
  const tried: Marker[] = [];
  let current = { line: 0, text: '', own: '' };
  let count = 0;

  search.run(view, range, (line, marker) => {
    if (line !== current.line) {
      const text = lines.text(line);
      current = { line, text, own: lines.lanes.strip(text) };
      tried.length = 0;
    }
    if (tried.includes(marker)) return;
    tried.push(marker);
    const { text, own } = current;
    // What looks like a prefix may be part of the tool's own line.
    const isInLane = own !== text && marker.landmark.test(own);
    if (!isInLane && !marker.landmark.test(text)) return;
    const lane = isInLane ? lines.lanes.nameOf(text) : '';
    const byLane = found.get(marker) ?? new Map<string, number[]>();
    const list = byLane.get(lane) ?? [];
    if (++count <= MAX_LANDMARKS) {
      if (list.push(line) === 1) found.set(marker, byLane.set(lane, list));
    } else if (list.length > 0) {
      const last = closing.get(list) ?? [];
      if (last.push(line) === 1) closing.set(list, last);
      if (last.length > 2 * CLOSING_LANDMARKS) last.splice(0, CLOSING_LANDMARKS);
    }
  });
  for (const [list, last] of closing) list.push(...last);
  return { found, areAll: count <= MAX_LANDMARKS };
}
