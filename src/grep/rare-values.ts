import { detached } from '../text/detached.js';
import type { Shape } from '../text/shapes/shape.js';
import { type Layout, ShapeTable } from '../text/shapes/table.js';
import type { MatchGroup } from './groups.js';

const MAX_NUMBERS = 24;
/** A number that is no part of a time, a version, a path or a name. */
const PLAIN_NUMBER = /(?<=^|[ \t=([]|\D:)\d{1,9}(?=$|[ \t,;)\]}])/g;
/** A field has few values if each comes this many times, on average. */
const LINES_PER_VALUE = 25;

/** Finds the lines of a group whose number differs in a field that nearly always has one value: a 502 among 200s. */
export class RareValues {
  private readonly table = new ShapeTable();
  private readonly numbers = {
    values: new Int32Array(MAX_NUMBERS),
    count: 0,
    layout: 0,
    opening: 0,
    isIndented: false,
  };
  private readonly examples = new Map<number, string>();

  /** `groupId` counts from 1. */
  add(groupId: number, line: number, text: string): void {
    const { numbers, table } = this;
    const found = text.match(PLAIN_NUMBER);
    if (!found) return;
    numbers.layout = numbers.opening = groupId;
    numbers.count = Math.min(MAX_NUMBERS, found.length);
    for (let at = 0; at < numbers.count; at++) numbers.values[at] = Number(found[at]);
    const newId = table.shapes.length;
    if (table.add(numbers, line) === newId) this.examples.set(line, detached(text));
  }

  split(groupId: number, group: MatchGroup): MatchGroup[] {
    const layout = this.table.layouts.get(groupId);
    const shapes = layout?.shapes ?? [];
    const isWhole = shapes.reduce((sum, { count }) => sum + count, 0) === group.count;
    if (!layout || !isWhole) return [group];
    const columns = steadyColumns(layout, shapes, group.count);
    const parts = new Map<string, MatchGroup>();
    for (const { values, count, first, last } of shapes.sort((a, b) => a.first - b.first)) {
      const key = columns.map((column) => values[column]).join();
      const part = parts.get(key) ?? {
        count: 0,
        firstLine: first,
        lastLine: last,
        example: this.examples.get(first) ?? '',
      };
      part.count += count;
      part.lastLine = Math.max(part.lastLine, last);
      parts.set(key, part);
    }
    return parts.size > 1 ? [...parts.values()] : [group];
  }
}

function steadyColumns({ columns }: Layout, shapes: Shape[], lines: number): number[] {
  return columns.filter((column) => {
    const counts = new Map<number | undefined, number>();
    for (const { values, count } of shapes)
      counts.set(values[column], (counts.get(values[column]) ?? 0) + count);
    return Math.max(...counts.values()) * 2 > lines && counts.size * LINES_PER_VALUE <= lines;
  });
}
