import { keyOf, merge, type Shape } from './shape.js';
import { mix, type Words } from './words.js';

/** The shapes that have the same marks, and words in the same places. */
export interface Layout {
  /** The places whose values tell its shapes apart. The others hold names. */
  columns: readonly number[];
  shapes: Shape[];
  key: number;
}

type LineValues = Pick<Words, 'values' | 'count' | 'layout' | 'opening' | 'isIndented'>;

/** Ids fit in 16 bits, and the table in about 5 MB. */
const MAX_SHAPES = 16_000;
const MAX_SHAPES_PER_LAYOUT = 64;

/**
 * Counts shapes, and learns which words are names: when `Compiling serde`, `Compiling rand` and so on have made too
 * many shapes of one layout, the place that varies most is ignored from then on, and its shapes so far are merged.
 */
export class ShapeTable {
  /** By id. No shape has id 0. */
  readonly shapes: (Shape | undefined)[] = [undefined];
  readonly layouts = new Map<number, Layout>();
  /** By the hash of a layout and its values. */
  private readonly byKey = new Map<number, Shape>();
  private lastKey = 0;
  private lastLayout: Layout | undefined;

  /** Counts a line, and returns its shape's id, or 0 if there is no room for a new one. */
  add(words: LineValues, line: number): number {
    const layoutKey = words.isIndented ? ~words.layout : words.layout;
    const layout = layoutKey === this.lastKey ? this.lastLayout : this.layoutFor(layoutKey, words);
    if (!layout) return 0;
    const { columns } = layout;
    const { values } = words;
    let { key } = layout;
    for (let at = 0; at < columns.length; at++) key = mix(key, values[columns[at] as number] as number);
    const shape = this.byKey.get(key);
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
    layout = { key: mix(key, 1), columns: firstColumns(isCrowded ? 0 : words.count), shapes: [] };
    this.layouts.set(key, layout);
    return layout;
  }

  private open(layout: Layout, key: number, words: LineValues, line: number): number {
    const id = this.shapes.length;
    if (id >= MAX_SHAPES) return 0;
    const values = firstColumns(words.count).map((column) => words.values[column] as number);
    const { opening, isIndented } = words;
    const shape = {
      id,
      count: 1,
      first: line,
      last: line,
      values,
      opening,
      isIndented,
      mergedInto: undefined,
    };
    this.shapes.push(shape);
    this.byKey.set(key, shape);
    // Unlike `push`, this leaves no spare room in thousands of short arrays.
    layout.shapes = layout.shapes.concat(shape);
    if (layout.shapes.length > MAX_SHAPES_PER_LAYOUT) this.ignoreNames(layout);
    return id;
  }

  private ignoreNames(layout: Layout): void {
    const { byKey } = this;
    const varying = layout.columns
      .map((column) => ({ column, sameness: sameness(layout.shapes, column) }))
      .sort((a, b) => a.sameness - b.sameness);
    for (const { column } of varying) {
      if (layout.shapes.length <= MAX_SHAPES_PER_LAYOUT * 0.75) return;
      for (const shape of layout.shapes) byKey.delete(keyOf(shape, layout.columns, layout.key));
      layout.columns = layout.columns.filter((other) => other !== column);
      for (const shape of layout.shapes) {
        const key = keyOf(shape, layout.columns, layout.key);
        const same = byKey.get(key);
        if (same) merge(shape, same);
        else byKey.set(key, shape);
      }
      layout.shapes = layout.shapes.filter(({ mergedInto }) => !mergedInto);
    }
  }
}

const columnLists: number[][] = [];

function firstColumns(count: number): readonly number[] {
  columnLists[count] ??= Array.from({ length: count }, (_, column) => column);
  return columnLists[count];
}

/** How many pairs of lines agree in a column. It is high for a status that is nearly always 200, and low for a name. */
function sameness(shapes: Shape[], column: number): number {
  const firstValue = shapes[0]?.values[column];
  if (shapes.every(({ values }) => values[column] === firstValue)) return Number.MAX_VALUE;
  const counts = new Map<number | undefined, number>();
  for (const { values, count } of shapes)
    counts.set(values[column], (counts.get(values[column]) ?? 0) + count);
  let pairs = 0;
  for (const count of counts.values()) pairs += count * count;
  return pairs;
}
