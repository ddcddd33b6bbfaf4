import { type EarlyReader, takeOver } from '../../text/head-start.js';
import { type Lanes, lanesOf } from '../../text/lanes.js';
import { countNewlines } from '../../text/line-index.js';
import { BLOCK_BYTES, LF, lineBlocks, unmasked, wholeLinesAt } from '../../text/source.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import type { Format } from '../formats/format.js';
import { ClueSearch } from './clues.js';
import { LineDecoder, type PagedLines, readAlone } from './lines.js';

export type Marker = Pick<Format, 'clues' | 'landmark'>;

/** Formats read this much of an output, from its end. It bounds their time on a flood of lines with clues. */
export const MAX_READ_BYTES = 64 * 1024 * 1024;
/** Each may become a failure, so this bounds memory. A long line counts as several. */
const MAX_LANDMARKS = 25_000;
const USUAL_LENGTH = 200;
/** Past that, a format's list cannot be whole. It gets its first ones, and the last few, among which are its totals. */
const FLOOD_LANDMARKS = 12_000;
const CLOSING_LANDMARKS = 200;
/** A flood of lines with clues would take seconds. Past this many, only the end of the output is searched. */
const MAX_VISITED_LINES = 100_000;
const CLOSING_BYTES = 2 * 1024 * 1024;

export interface Landmarks {
  /** Line numbers in order, by format and then by lane. */
  found: Map<Marker, Map<string, number[]>>;
  areAll: boolean;
}

export function findLandmarks(view: View, lines: PagedLines, range: LineRange, markers: Marker[]): Landmarks {
  const isWhole = range.first === 1 && range.last === view.lineCount;
  const begun = isWhole ? takeOver(view, LandmarkSearch) : undefined;
  const search =
    begun?.markers === markers && begun.lanes.pattern === lines.lanes.pattern
      ? begun
      : new LandmarkSearch(markers, view, range.first);
  return search.finish(view, lines, range.last);
}

const clueSearches = new WeakMap<Marker[], ClueSearch<Marker>>();

/** It reads unmasked bytes, which is quicker, and gives only line numbers. */
export class LandmarkSearch implements EarlyReader {
  /** Where it goes on, as an offset and as a line. */
  bytes: number;
  private line: number;
  private isMidLine = false;
  readonly markers: Marker[];
  readonly lanes: Lanes;
  private readonly clues: ClueSearch<Marker>;
  private readonly decoder = new LineDecoder();
  private readonly found: Landmarks['found'] = new Map();
  private readonly closing = new Map<number[], number[]>();
  private weight = 0;
  private visitedLines = 0;

  constructor(markers: Marker[], view: View, firstLine: number) {
    this.markers = markers;
    this.lanes = lanesOf(view);
    this.bytes = view.span(firstLine).start;
    this.line = firstLine;
    this.clues = clueSearches.get(markers) ?? new ClueSearch(markers);
    clueSearches.set(markers, this.clues);
  }

  advance(soFar: View): boolean {
    // Only full blocks, so that a flood is given up at the same place however the output arrived.
    const { size } = soFar.source;
    const isDue =
      size > this.bytes + BLOCK_BYTES && size <= MAX_READ_BYTES && this.visitedLines <= MAX_VISITED_LINES;
    const block = isDue ? wholeLinesAt(soFar.source, this.bytes) : undefined;
    if (block) this.read(block, soFar);
    return block !== undefined;
  }

  finish(view: View, lines: PagedLines, lastLine: number): Landmarks {
    const end = Math.min(view.source.size, view.span(lastLine).end + 1);
    let isComplete = true;
    for (const { bytes, offset } of lineBlocks(unmasked(view.source), this.bytes, end)) {
      if (this.visitedLines > MAX_VISITED_LINES && offset < end - CLOSING_BYTES) {
        isComplete = false;
        this.pass(bytes, 0);
      } else this.read(bytes, view);
    }
    for (const [list, last] of this.closing) list.splice(FLOOD_LANDMARKS, list.length, ...last);
    const found = new Map(
      [...this.found].map(([marker, byLane]) => [marker, withMaskedNames(byLane, lines)]),
    );
    return { found, areAll: isComplete && this.weight <= MAX_LANDMARKS };
  }

  private read(block: Buffer, view: View): void {
    const clued = this.clues.linesIn(block);
    const texts = this.decoder.decode(block, clued);
    let counted = 0;
    clued.forEach(({ start, owners }, at) => {
      this.line += countNewlines(block, counted, start);
      counted = start;
      const isCut = start === 0 && this.isMidLine;
      this.judge((!isCut && texts[at]) || readAlone(unmasked(view.source), view.span(this.line)), owners);
    });
    this.visitedLines += clued.length;
    this.pass(block, counted);
  }

  /** Moves on to the end of a block whose lines are counted up to `counted`. */
  private pass(block: Buffer, counted: number): void {
    this.line += countNewlines(block, counted);
    this.bytes += block.length;
    this.isMidLine = block.at(-1) !== LF;
  }

  private judge(text: string, owners: Marker[]): void {
    const own = this.lanes.strip(text);
    for (let at = 0; at < owners.length; at++) {
      const marker = owners[at] as Marker;
      // What looks like a prefix may be part of the tool's own line.
      const isInLane = own !== text && marker.landmark.test(own);
      if (isInLane || marker.landmark.test(text))
        this.add(marker, isInLane ? this.lanes.nameOf(text) : '', text.length);
    }
  }

  private add(marker: Marker, lane: string, length: number): void {
    const { found, closing, line } = this;
    const list = found.get(marker)?.get(lane) ?? [];
    // A line that is longer than a block comes once for each.
    if (list.at(-1) === line) return;
    this.weight += Math.max(1, length / USUAL_LENGTH);
    if (this.weight <= MAX_LANDMARKS) {
      if (list.push(line) === 1) found.set(marker, (found.get(marker) ?? new Map()).set(lane, list));
    } else if (list.length > 0) {
      const last = closing.get(list) ?? [];
      if (last.push(line) === 1) closing.set(list, last);
      if (last.length > 2 * CLOSING_LANDMARKS) last.splice(0, CLOSING_LANDMARKS);
    }
  }
}

/** Formats follow a lane through the masked view, where a name with a secret in it reads differently. */
function withMaskedNames(byLane: Map<string, number[]>, lines: PagedLines): Map<string, number[]> {
  const renamed = new Map<string, number[]>();
  for (const [lane, list] of byLane) {
    const name = lane && lines.lanes.nameOf(lines.text(list[0] as number));
    renamed.set(
      name,
      renamed
        .get(name)
        ?.concat(list)
        .sort((a, b) => a - b) ?? list,
    );
  }
  return renamed;
}
