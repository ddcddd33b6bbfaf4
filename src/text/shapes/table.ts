import { mix, type Words } from './words.js';

/** Lines that are the same but for their numbers, names and paths. */
export interface Shape {
  id: number;
  count: number;
  /** The first and the last of its lines. */
  first: number;
  last: number;
  /** Its first line's, as `Words` gives them. */
  values: number[];
  opening: number;
  isIndented: boolean;
  /** Set once it has turned out to be another shape with a different name in it. */
  mergedInto: Shape | undefined;
}

/** The shapes that have the same marks, and words in the same places. */
export interface Layout {
  /** The places whose values tell its shapes apart. The others hold names. */
  columns: number[];
  shapes: Map<number, Shape>;
}

type LineValues = Pick<Words, 'values' | 'count' | 'layout' | 'opening' | 'isIndented'>;

/** Ids fit in 16 bits, and the table in about 10 MB. */
const MAX_SHAPES = 30_000;
const MAX_SHAPES_PER_LAYOUT = 64;

/**
 * Counts shapes, and learns which words are names: when `Compiling serde`, `Compiling rand` and so on have made too
 * many shapes of one layout, the place that varies most is ignored from then on, and its shapes so far are merged.
 */
export class ShapeTable {
  /** By id. No shape has id 0. */
  readonly shapes: (Shape | undefined)[] = [undefined];
  readonly layouts = new Map<number, Layout>();
  private lastKey = 0;
  private lastLayout: Layout | undefined;

  /** Counts a line, and returns its shape's id, or 0 if there is no room for a new one. */
  add(words: LineValues, line: number): number {
    const layoutKey = words.isIndented ? ~words.layout : words.layout;
    const layout = layoutKey === this.lastKey ? this.lastLayout : this.layoutFor(layoutKey, words);
    if (!layout) return 0;
    const { columns } = layout;
    const { values } = words;
    let key = 0;
    for (let at = 0; at < columns.length; at++) key = mix(key, values[columns[at] as number] as number);
    const shape = layout.shapes.get(key);
    if (!shape) return this.open(layout, key, words, line);
    shape.count++;
    shape.last = line;
    return shape.id;
  }

  private layoutFor(key: number, words: LineValues): Layout | undefined {
    const layout = this.layouts.get(key);
    if (!layout) return this.openLayout(key, words);
    this.lastKey = key;
    this.lastLayout = layout;
    return layout;
  }

  // Free text has layouts without end. To keep room for a line that is really new, the second half of the table
  // tells new layouts apart only by their first word.
  private openLayout(ownKey: number, words: LineValues): Layout | undefined {
    const isCrowded = this.shapes.length > MAX_SHAPES / 2;
    const key = isCrowded ? mix(words.opening, 3) : ownKey;
    let layout = this.layouts.get(key);
    if (layout || this.shapes.length >= MAX_SHAPES) return layout;
    layout = { columns: [], shapes: new Map() };
    for (let column = 0; column < words.count && !isCrowded; column++) layout.columns.push(column);
    this.layouts.set(key, layout);
    return layout;
  }

  private open(layout: Layout, key: number, words: LineValues, line: number): number {
    const id = this.shapes.length;
    if (id >= MAX_SHAPES) return 0;
    const values: number[] = [];
    for (let column = 0; column < words.count; column++) values.push(words.values[column] as number);
    const { opening, isIndented } = words;
    const shape = { id, count: 1, first: line, last: line, values, opening, isIndented, mergedInto: undefined };
    this.shapes.push(shape);
    layout.shapes.set(key, shape);
    if (layout.shapes.size > MAX_SHAPES_PER_LAYOUT) ignoreNames(layout);
    return id;
  }
}

function ignoreNames(layout: Layout): void {
  const shapes = [...layout.shapes.values()];
  const varying = layout.columns
    .map((column) => ({ column, sameness: sameness(shapes, column) }))
    .sort((a, b) => a.sameness - b.sameness);
  for (const { column } of varying) {
    if (layout.shapes.size <= MAX_SHAPES_PER_LAYOUT * 0.75) return;
    layout.columns = layout.columns.filter((other) => other !== column);
    const before = layout.shapes;
    layout.shapes = new Map();
    for (const shape of before.values()) {
      const key = keyOf(shape, layout.columns);
      const same = layout.shapes.get(key);
      if (same) merge(shape, same);
      else layout.shapes.set(key, shape);
    }
  }
}

/** How many pairs of lines agree in a column. It is high for a status that is nearly always 200, and low for a name. */
function sameness(shapes: Shape[], column: number): number {
  const firstValue = shapes[0]?.values[column];
  if (shapes.every(({ values }) => values[column] === firstValue)) return Number.MAX_VALUE;
  const counts = new Map<number | undefined, number>();
  for (const { values, count } of shapes) counts.set(values[column], (counts.get(values[column]) ?? 0) + count);
  let pairs = 0;
  for (const count of counts.values()) pairs += count * count;
  return pairs;
}

export function keyOf({ values }: Shape, columns: number[]): number {
  let key = 0;
  for (let at = 0; at < columns.length; at++) key = mix(key, values[columns[at] as number] as number);
  return key;
}

export function merge(shape: Shape, into: Shape): void {
  into.count += shape.count;
  into.first = Math.min(into.first, shape.first);
  into.last = Math.max(into.last, shape.last);
  shape.mergedInto = into;
  shape.values = [];
}

export function afterMerges(shape: Shape): Shape {
  return shape.mergedInto ? afterMerges(shape.mergedInto) : shape;
}
