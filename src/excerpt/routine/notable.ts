import { searchForAlarms } from '../../failures/general/search-in-parts.js';
import { CHATTER, declaresFailure, PASS, traitsOf, WARNING } from '../../failures/general/signals.js';
import { lanesOf } from '../../text/lanes.js';
import { WHOLE_LINE_BYTES } from '../../text/long-line.js';
import { MAX_COUNTED_BYTES } from '../../text/shapes/counter.js';
import { type Shape, shapesOf } from '../../text/shapes/shapes.js';
import type { View } from '../../text/view.js';
import { rareShapes } from './rare.js';

/** A line that is worth showing although nothing failed, and how many lines it stands for. */
export interface Notable {
  line: number;
  count: number;
  /** There may be more of them. */
  isAtLeast?: boolean;
}

export interface Alarm extends Notable {
  text: string;
  isError: boolean;
}

/** Byte offsets: the start of a stretch, and the byte after it. */
export type ByteRanges = readonly (readonly [start: number, end: number])[];

/** Searching takes as long as capturing, which a command that succeeded should not pay without limit. */
const SEARCHED_END_BYTES = 32 * 1024 * 1024;
const MAX_ALARMS = 60;
const MAX_JUDGED_SHAPES = 200;
const MAX_LONE_STDERR_LINES = 12;
const JUDGED_BYTES = 400;
/** `warning: unused`, `[WARN]`, `DeprecationWarning: `, `npm warn `. Not a sentence that mentions one. */
const WARNING_LABEL = /[Ww]arn(?:ing)?(?: \w+\d)?[:[\]]|WARN|^(?:npm )?warn(?:ing)? /;
/** `450 |  let a;`: a quoted line says nothing without the message that quotes it. */
const SOURCE_IN_GUTTER = /^[ >]*\d+ +[|│]/;
const known = new WeakMap<View['source'], Alarm[]>();

/** The first line of each kind that sounds like trouble: errors first, and among them the rarest. */
export function alarmsIn(view: View): Alarm[] {
  let alarms = known.get(view.source);
  if (alarms) return alarms;
  const { size } = view.source;
  const isWhole = size <= MAX_COUNTED_BYTES;
  // From a line's start, like the search for a failure's cause, which can then use what this one finds.
  const { start } = view.span(firstSearchedLine(view));
  const span = { start: Math.max(start, searchStart(size) - WHOLE_LINE_BYTES), end: size };
  const { byKind, countedAll } = searchForAlarms(view, [span]);
  alarms = [...byKind.values()]
    .map(({ traits, count, offsets }) => ({
      isError: declaresFailure(traits),
      count,
      offset: offsets[0] ?? 0,
    }))
    .sort((a, b) => Number(b.isError) - Number(a.isError) || a.count - b.count || b.offset - a.offset)
    .slice(0, MAX_ALARMS)
    .map(({ offset, ...rest }) => {
      const line = view.lineAt(offset);
      return { ...rest, line, text: judgedText(view, line), isAtLeast: !(countedAll && isWhole) };
    });
  // The start of a huge output is not searched, since its shapes are counted.
  if (!isWhole)
    for (const { first: line, count } of rarestFirst(view)) {
      const text = judgedText(view, line);
      if (declaresFailure(traitsOf(text))) alarms.push({ line, count, text, isError: true, isAtLeast: true });
    }
  known.set(view.source, alarms);
  return alarms;
}

/** The first line that is searched for errors when the command did not fail. */
export function firstSearchedLine(view: View): number {
  return view.lineAt(searchStart(view.source.size));
}

function searchStart(size: number): number {
  return size <= MAX_COUNTED_BYTES ? 0 : Math.max(MAX_COUNTED_BYTES, size - SEARCHED_END_BYTES);
}

/** One line of each shape of warning, the rarest first. */
export function warningsIn(view: View): Notable[] {
  return rarestFirst(view)
    .filter(({ first }) => {
      const text = judgedText(view, first);
      return WARNING_LABEL.test(text) && (traitsOf(text) & (WARNING | PASS | CHATTER)) === WARNING;
    })
    .map((shape) => notable(view, shape));
}

export function rareLinesIn(view: View): Notable[] {
  return rareShapes(shapesOf(view))
    .filter(({ first }) => !SOURCE_IN_GUTTER.test(judgedText(view, first)))
    .map((shape) => notable(view, shape));
}

/** The lines on stderr, if they are few. Many are a log or a progress display. */
export function loneStderrLines(view: View, ranges: ByteRanges = []): Notable[] {
  const lines = new Set<number>();
  for (const [start, end] of ranges) {
    if (end > view.source.size) break;
    for (let line = view.lineAt(start), last = view.lineAt(end - 1); line <= last; line++) {
      if (view.text(line, JUDGED_BYTES).trim() !== '') lines.add(line);
      if (lines.size > MAX_LONE_STDERR_LINES || last - line > MAX_LONE_STDERR_LINES * 2) return [];
    }
  }
  return [...lines].map((line) => ({ line, count: 1 }));
}

export function notable(view: View, { first, count }: Shape): Notable {
  return { line: first, count, isAtLeast: !shapesOf(view).isWhole };
}

function rarestFirst(view: View): Shape[] {
  const byCount = shapesOf(view).all.toSorted(
    (a, b) => a.count - b.count || Number(a.isIndented) - Number(b.isIndented),
  );
  return byCount.slice(0, MAX_JUDGED_SHAPES);
}

function judgedText(view: View, line: number): string {
  return lanesOf(view).strip(view.text(line, JUDGED_BYTES));
}
