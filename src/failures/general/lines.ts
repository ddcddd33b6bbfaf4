import { cleanText } from '../../text/clean.js';
import { fingerprint } from '../../text/fingerprint.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { kindOf } from '../kind.js';
import { alarmOf } from './alarm.js';
import { MAX_JUDGED_LENGTH, RAISED, traitsOf, VERDICT } from './signals.js';

/** A line that has been read and judged. */
export interface Line {
  number: number;
  /** Cleaned, and cut to what the signals look at. */
  text: string;
  traits: number;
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
  const bytes = readBytes(view.source, start, isTooLong ? start + MAX_JUDGED_LENGTH : end);
  const texts = isTooLong ? [view.text(first, MAX_JUDGED_LENGTH)] : cleanText(bytes).split('\n');
  const raws = bytes.toString('latin1').split('\n');
  for (let at = 0, offset = 0; at < raws.length; at++) {
    const raw = raws[at] as string;
    const text = (texts[at] ?? '').slice(0, MAX_JUDGED_LENGTH).trimEnd();
    const indent = indentOf(text);
    const traits =
      indent < 0
        ? 0
        : traitsOf(text, raw) | (endsTraceback(lines, first + at, indent) ? VERDICT | RAISED : 0);
    const kind = alarmOf(traits) === 0 ? '' : kindOf(text);
    lines.push({
      number: first + at,
      text,
      traits,
      kind,
      indent,
      fingerprint: fingerprint(bytes, offset),
    });
    offset += raw.length + 1;
  }
}

/** A traceback's exception comes after its frames, and may have any name. */
function endsTraceback(above: readonly Line[], number: number, indent: number): boolean {
  let at = above.length - 1;
  if (above[at]?.number !== number - 1) return false;
  while (at > 0 && (above[at] as Line).indent > indent) at--;
  const opener = above[at] as Line;
  return at < above.length - 1 && opener.indent === indent && opener.text.startsWith('Traceback (', indent);
}

export function indentOf(text: string): number {
  return text.search(/\S/);
}

/** Whether the line at a position comes straight after the one before it in the list. */
export function followsOn(lines: readonly Line[], at: number): boolean {
  return at > 0 && at < lines.length && (lines[at - 1] as Line).number + 1 === (lines[at] as Line).number;
}
