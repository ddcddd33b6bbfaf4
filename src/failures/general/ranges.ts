import type { LineRange } from '../failure.js';

/** The parts of `range` that lie in none of `holes`, which are in order of their first lines. */
export function rangesOutside(range: LineRange, holes: readonly LineRange[]): LineRange[] {
  const parts: LineRange[] = [];
  let first = range.first;
  for (const hole of [...holes, { first: range.last + 1, last: range.last + 1 }]) {
    const last = Math.min(hole.first - 1, range.last);
    if (first <= last) parts.push({ first, last });
    first = Math.max(first, hole.last + 1);
  }
  return parts;
}

/** What lies in both lists. Each is in order of first lines, and no ranges of the second overlap. */
export function rangesInBoth(ranges: readonly LineRange[], others: readonly LineRange[]): LineRange[] {
  const common: LineRange[] = [];
  let next = 0;
  for (const { first, last } of ranges) {
    while ((others[next]?.last ?? first) < first) next++;
    for (let at = next, other = others[at]; other && other.first <= last; other = others[++at])
      common.push({ first: Math.max(first, other.first), last: Math.min(last, other.last) });
  }
  return common;
}

/** The line from which the ranges hold `count` more lines, or all that they have. */
export function startOfLast(count: number, ranges: readonly LineRange[]): number {
  let wanted = count;
  for (const { first, last } of ranges.toReversed()) {
    if (last - first + 1 >= wanted) return last - wanted + 1;
    wanted -= last - first + 1;
  }
  return ranges[0]?.first ?? 1;
}
