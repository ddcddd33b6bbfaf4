import { keyOf, merge, type Shape } from './shape.js';
import type { Layout } from './table.js';

/** Fewer values than this, such as `GET` and `POST` or three log levels, are worth telling apart. */
const MIN_NAMES = 6;
/** A place whose values come this many times each, on average, has few of them. */
const LINES_PER_STEADY_VALUE = 25;
const RARE_SHARE_OF_MEAN = 0.05;

/**
 * Once all lines are counted, merges the shapes that differ in one name, and returns those that remain. Fifteen
 * evenly used words in `checking cart`, `checking tax`… are names. A 502 among 200s is not, and keeps its shape.
 */
export function mergeFamilies({ columns, shapes }: Layout): Shape[] {
  let remaining = shapes;
  for (const column of columns) {
    if (remaining.length < MIN_NAMES) break;
    const firstValue = remaining[0]?.values[column];
    if (remaining.every(({ values }) => values[column] === firstValue)) continue;
    const others = columns.filter((other) => other !== column);
    const families = new Map<number, Shape[]>();
    for (const shape of remaining) {
      const key = keyOf(shape, others);
      const family = families.get(key);
      if (family) family.push(shape);
      else families.set(key, [shape]);
    }
    for (const family of families.values()) {
      const [leader, ...names] = namesIn(family);
      if (!leader) continue;
      for (const shape of names) merge(shape, leader);
      leader.values[column] = 0;
    }
    remaining = remaining.filter(({ mergedInto }) => !mergedInto);
  }
  return remaining;
}

function namesIn(family: Shape[]): Shape[] {
  if (family.length < MIN_NAMES) return [];
  const total = family.reduce((sum, { count }) => sum + count, 0);
  const mean = total / family.length;
  if (mean < LINES_PER_STEADY_VALUE) return family;
  const hasUsualValue = family.some(({ count }) => count * 2 > total);
  return hasUsualValue ? [] : family.filter(({ count }) => count > mean * RARE_SHARE_OF_MEAN);
}
