import { SpillError } from '../errors.js';
import { invalidOption, parseCount, type Quantity } from '../settings/quantities.js';
import { pluralize } from '../text/format.js';
import type { Span } from '../text/long-line.js';
import type { View } from '../text/view.js';

export interface RangeOptions {
  /** The first line, counted from 1. */
  offset?: Quantity;
  /** The most lines on a page. */
  limit?: Quantity;
  /** `A-B`, `A-` or `A`: lines counted from 1, both ends included. */
  lines?: Quantity;
  /** The last lines. */
  tail?: Quantity;
  /** `A-B` or `A-`: bytes counted from 0, both ends included. */
  bytes?: Quantity;
}

/** `last` is infinite when the range runs to the end. */
export type Range = { limit?: number } & (
  | { unit: 'line' | 'byte'; first: number; last: number }
  | { unit: 'tail'; count: number }
);

const STARTS = ['offset', 'lines', 'tail', 'bytes'] as const;

export function parseRange(options: RangeOptions): Range {
  const given = STARTS.filter((key) => options[key] !== undefined);
  if (given.length > 1 || (options.tail !== undefined && options.limit !== undefined)) {
    const [one, other = 'limit'] = given;
    throw new SpillError(
      'INVALID_OPTION',
      (spell) => `${spell(one as string)} and ${spell(other)} cannot be used together. Keep one of them.`,
    );
  }
  const limit = options.limit === undefined ? undefined : parseCount('limit', options.limit, 1);
  if (options.tail !== undefined) return { unit: 'tail', count: parseCount('tail', options.tail, 1) };
  if (options.bytes !== undefined) return { unit: 'byte', limit, ...parseEnds('bytes', options.bytes, 0) };
  if (options.lines !== undefined) return { unit: 'line', limit, ...parseEnds('lines', options.lines, 1) };
  return { unit: 'line', limit, first: parseFirstLine(options.offset), last: Number.POSITIVE_INFINITY };
}

/** Those who count from 0 mean the start as well. */
export function parseFirstLine(offset: Quantity = 1): number {
  return Math.max(1, parseCount('offset', offset, 0));
}

function parseEnds(name: string, value: Quantity, lowest: number): { first: number; last: number } {
  const invalid = () =>
    invalidOption(name, `a range A-B with ${lowest} ≤ A ≤ B`, value, 'Try 100-200, or 100- for the rest.');
  const [from = '', to = from, extra] = String(value).split(/-|–|:|\.\./);
  const parseEnd = (text: string) => {
    try {
      return parseCount(name, text, lowest);
    } catch {
      throw invalid();
    }
  };
  const ends = { first: parseEnd(from), last: to === '' ? Number.POSITIVE_INFINITY : parseEnd(to) };
  if (extra !== undefined || ends.last < ends.first) throw invalid();
  return ends;
}

/** The bytes of a range, the last line's LF included. A running output's reader may wait just past its end. */
export function spanOf(range: Range, view: View, isRunning = false): Span {
  const { lineCount, source } = view;
  if (range.unit === 'byte') return byteSpan(range, source.size, isRunning);
  const lineStart = (line: number) => (line > lineCount ? source.size : view.span(line).start);
  if (range.unit === 'tail')
    return { start: lineStart(Math.max(1, lineCount - range.count + 1)), end: source.size };
  if (range.first > Math.max(1, lineCount + Number(isRunning)))
    throw pastTheEnd('line', range.first, lineCount);
  return { start: lineStart(range.first), end: lineStart(range.last + 1) };
}

export function byteSpan(
  { first, last }: { first: number; last: number },
  size: number,
  isRunning = false,
): Span {
  if (first > Math.max(0, size - Number(!isRunning))) throw pastTheEnd('byte', first, size);
  return { start: first, end: Math.min(size, last + 1) };
}

export function pastTheEnd(unit: string, wanted: number, count: number): SpillError {
  return new SpillError(
    'OUT_OF_RANGE',
    (spell) =>
      `${unit} ${wanted} is past the end: the output has ${pluralize(count, unit)}. Start earlier, or read its end with ${spell('tail')} 40.`,
  );
}
