import { groupBy } from '../../group-by.js';
import { cleanText } from '../../text/clean.js';
import { fingerprint } from '../../text/fingerprint.js';
import { lanesOf } from '../../text/lanes.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { kindOf } from '../kind.js';
import { alarmOf } from './alarm.js';
import { MAX_JUDGED_LENGTH, RAISED, traitsOf, VERDICT } from './signals.js';

/** A line that has been read and judged. */
export interface Line {
  number: number;
  /** One more than that of the line that its task printed before it. Without lanes, it is `number`. */
  position: number;
  lane: string;
  /** Cleaned, without its lane's prefix, and cut to what the signals look at. */
  text: string;
  /** Of the whole cleaned line. */
  length: number;
  traits: number;
  alarm: number;
  /** Empty for a line that raises no alarm. */
  kind: string;
  /** -1 for a blank line. */
  indent: number;
  fingerprint: number;
}

const MAX_READ_BYTES = 128 * 1024;

/** Appends lines `first` to `last` to `lines`. */
export function readLines(view: View, first: number, last: number, lines: Line[]): void {
  const { start } = view.span(first);
  const { end } = view.span(last);
  const isTooLong = end - start > MAX_READ_BYTES;
  if (isTooLong && first < last) {
    const middle = Math.floor((first + last) / 2);
    readLines(view, first, middle, lines);
    readLines(view, middle + 1, last, lines);
    return;
  }
  const lanes = lanesOf(view);
  const bytes = readBytes(view.source, start, isTooLong ? start + MAX_JUDGED_LENGTH : end);
  const wholeTexts = isTooLong ? [view.text(first, MAX_JUDGED_LENGTH)] : cleanText(bytes).split('\n');
  const raws = bytes.toString('latin1').split('\n');
  for (let at = 0, offset = 0; at < raws.length; at++) {
    const raw = raws[at] as string;
    const whole = wholeTexts[at] ?? '';
    const prefixLength = lanes.prefixOf(whole).length;
    const text = whole.slice(prefixLength, prefixLength + MAX_JUDGED_LENGTH).trimEnd();
    const indent = firstWrittenColumn(text);
    const traits = indent < 0 ? 0 : traitsOf(text, raw);
    const alarm = alarmOf(traits);
    lines.push({
      number: first + at,
      position: first + at,
      lane: prefixLength > 0 ? lanes.nameOf(whole) : '',
      text,
      length: isTooLong ? end - start : whole.length,
      traits,
      alarm,
      kind: alarm === 0 ? '' : kindOf(text),
      indent,
      fingerprint: fingerprint(bytes, offset),
    });
    offset += raw.length + 1;
  }
}

/** Brings each task's lines together where tasks are interleaved, and marks what only its neighbours reveal. */
export function inReadingOrder(lines: readonly Line[]): Line[] {
  const ordered: Line[] = [];
  for (let start = 0, end = 1; start < lines.length; end++) {
    if (followsOn(lines, end)) continue;
    for (const lane of splitLanes(lines.slice(start, end))) {
      let position = (ordered.at(-1)?.position ?? 0) + 2;
      for (const line of lane) ordered.push(Object.assign(line, { position: position++ }));
    }
    start = end;
  }
  ordered.forEach((line, at) => {
    if (line.text.startsWith('Traceback (', line.indent)) markRaised(ordered, at);
  });
  return ordered;
}

/** The lane that ends last comes last. Where most lines have no prefix, the others only look as if they had one. */
function splitLanes(stretch: Line[]): Line[][] {
  if (stretch.filter(isInTask).length * 2 < stretch.length) return [stretch];
  const lanes = groupBy(stretch, ({ lane }) => lane);
  return [...lanes.values()].sort((a, b) => (a.at(-1) as Line).number - (b.at(-1) as Line).number);
}

/** `@` is the lane of lines that have only a clock before them. */
export function isInTask({ lane }: Line): boolean {
  return lane !== '' && lane !== '@';
}

/** A traceback's exception comes after its frames, and may have any name. */
function markRaised(lines: Line[], opener: number): void {
  const { indent } = lines[opener] as Line;
  let at = opener + 1;
  while (followsOn(lines, at) && (lines[at] as Line).indent > indent) at++;
  const raised = lines[at];
  if (at === opener + 1 || !followsOn(lines, at) || raised?.indent !== indent) return;
  raised.traits |= VERDICT | RAISED;
  raised.alarm = alarmOf(raised.traits);
  raised.kind = kindOf(raised.text);
}

/** -1 for a blank line. */
export function firstWrittenColumn(text: string): number {
  return text.search(/\S/);
}

/** Whether the line at a place in the list was printed straight after the one before it. */
export function followsOn(lines: readonly Line[], at: number): boolean {
  return at > 0 && at < lines.length && (lines[at - 1] as Line).position + 1 === (lines[at] as Line).position;
}
