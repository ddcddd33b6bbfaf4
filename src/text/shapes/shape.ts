import { mix } from './words.js';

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

export function keyOf({ values }: Shape, columns: readonly number[], seed = 0): number {
  let key = seed;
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
