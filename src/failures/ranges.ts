import type { LineRange } from './failure.js';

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

/** The same lines, as ranges in order that neither overlap nor touch. */
export function mergeRanges(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const { first, last } of [...ranges].sort((a, b) => a.first - b.first)) {
    const previous = merged.at(-1);
    if (previous && first <= previous.last + 1) previous.last = Math.max(previous.last, last);
    else merged.push({ first, last });
  }
  return merged;
}

/** Whether merged ranges hold a line. */
export function holds(ranges: LineRange[], line: number): boolean {
  let low = 0;
  for (let high = ranges.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle] as LineRange).last < line) low = middle + 1;
    else high = middle;
  }
  return (ranges[low]?.first ?? Number.POSITIVE_INFINITY) <= line;
}
