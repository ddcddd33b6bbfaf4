// A line's shape is what is left of it without its numbers, names and paths. This folder counts the shapes of a whole
// output, on its raw bytes and in bounded memory, so that what is routine and what is rare needs no list of words.
import { takeOver } from '../head-start.js';
import { type ByteSource, fileSource, type OpenFile } from '../source.js';
import type { View } from '../view.js';
import { MAX_COUNTED_BYTES, OVERWRITTEN, ShapeCounter } from './counter.js';
import { mergeFamilies } from './families.js';
import { afterMerges, type Shape } from './shape.js';

export type { Shape };

const NO_VALUES: number[] = [];
const known = new WeakMap<ByteSource, Shapes>();

/** The shapes of an output, counted once. */
export function shapesOf(view: View): Shapes {
  const shapes =
    known.get(view.source) ??
    takeOver(view, Shapes) ??
    new Shapes(view, takeOver(view, ShapeCounter) ?? new ShapeCounter());
  known.set(view.source, shapes);
  return shapes;
}

/** For a second thread. */
export function shapesOfFile({ fd, size }: OpenFile): Shapes {
  return new Shapes({ source: fileSource(fd, size) }, new ShapeCounter());
}

export class Shapes {
  /** In the order of their first lines. */
  readonly all: Shape[] = [];
  /** How many lines were read: all of them, unless the output is too large. */
  readonly lines: number;
  readonly bytes: number;
  readonly isWhole: boolean;
  private readonly ids: Uint16Array;
  private readonly byId: (Shape | undefined)[];

  constructor(view: Pick<View, 'source'>, counter: ShapeCounter) {
    while (counter.advance(view));
    this.isWhole = view.source.size <= MAX_COUNTED_BYTES;
    if (this.isWhole) counter.endLine();
    this.lines = counter.lines;
    this.bytes = counter.bytes;
    this.ids = counter.ids;
    this.byId = counter.table.shapes;
    for (const layout of counter.table.layouts.values())
      for (const shape of mergeFamilies(layout)) if (shape.count > 0) this.all.push(shape);
    // Only merging needs them, and they are most of the table's size.
    for (const shape of this.byId) if (shape) shape.values = NO_VALUES;
    for (const shape of this.all) if (this.isOverwritten(shape.first)) shape.first = shape.last;
    this.all.sort((a, b) => a.first - b.first);
  }

  /** Undefined for a line that is blank, overwritten or unread. */
  of(line: number): Shape | undefined {
    const shape = this.byId[this.ids[line] ?? 0];
    return shape && afterMerges(shape);
  }

  /** Whether a later frame of a redrawn display took the line's place. */
  isOverwritten(line: number): boolean {
    return this.ids[line] === OVERWRITTEN;
  }

  *overwrittenRanges(): Generator<{ first: number; last: number }> {
    const { ids } = this;
    for (let first = ids.indexOf(OVERWRITTEN); first > 0; ) {
      let last = first;
      while (ids[last + 1] === OVERWRITTEN) last++;
      yield { first, last };
      first = ids.indexOf(OVERWRITTEN, last + 1);
    }
  }

  /** The commonest shape among some lines, and how many of them were overwritten. Undefined if any is unread. */
  tally(
    first: number,
    last: number,
  ): { commonest?: { count: number; line: number }; overwritten: number } | undefined {
    const { ids, byId } = this;
    if (last > this.lines || last >= ids.length) return undefined;
    const counts = new Uint32Array(byId.length);
    let overwritten = 0;
    for (let line = first; line <= last; line++) {
      const id = ids[line] as number;
      if (id === OVERWRITTEN) overwritten++;
      else counts[id] = (counts[id] as number) + 1;
    }
    let best = 0;
    counts[0] = 0;
    for (let id = 1; id < counts.length; id++) {
      if (counts[id] === 0) continue;
      const merged = afterMerges(byId[id] as Shape).id;
      if (merged !== id) counts[merged] = (counts[merged] as number) + (counts[id] as number);
      if ((counts[merged] as number) > (counts[best] as number)) best = merged;
    }
    if (best === 0) return { overwritten };
    let line = first;
    while (this.of(line)?.id !== best) line++;
    return { commonest: { count: counts[best] as number, line }, overwritten };
  }
}
