import { followsOn, type Line } from './lines.js';
import {
  CHATTER,
  COMPARISON,
  DETAIL,
  declaresFailure,
  LOCATION,
  PASS,
  RULE,
  TOTALS,
  WARNING,
} from './signals.js';

/** One report of a failure, as positions in a list of lines. */
export interface Block {
  /** The line that declares the failure. */
  head: number;
  last: number;
  /** A ruled title above it, such as `____ test_total ____`. */
  title?: number;
}

export const MAX_BLOCK_LINES = 80;
export const MAX_BLANK_LINES = 2;
const MAX_TITLE_DISTANCE = 60;
const EXCEPTION = /(?:Error|Exception)\b|^Traceback/;

/** Groups each line that declares a failure with the message, diff, source and frames that follow it. */
export function findBlocks(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  for (let head = 0; head < lines.length; head++) {
    if (!declaresFailure((lines[head] as Line).traits)) continue;
    const last = blockEnd(lines, head);
    blocks.push({ head, last, title: titleAbove(lines, head, blocks.at(-1)?.last ?? -1) });
    head = last;
  }
  return blocks;
}

function blockEnd(lines: readonly Line[], head: number): number {
  let last = head;
  for (let at = head + 1; at < head + MAX_BLOCK_LINES && followsOn(lines, at); at++) {
    const line = lines[at] as Line;
    if (line.indent < 0 && at - last <= MAX_BLANK_LINES) continue;
    if (line.indent < 0 || !continues(lines[head] as Line, lines[last] as Line, line)) break;
    last = at;
  }
  return last;
}

function continues(head: Line, previous: Line, line: Line): boolean {
  const { traits } = line;
  if (traits & DETAIL) return true;
  if (traits & PASS) return false;
  const adjoins = line.number === previous.number + 1;
  const isDeeper = line.indent > head.indent;
  if (declaresFailure(traits)) {
    if (head.traits & TOTALS || (head.traits & RULE && !isDeeper)) return false;
    // Lines with the same opening are a list of failures, unless they only quote one long message.
    if (opening(line) === opening(head)) return adjoins && opening(head) === 'E   ';
    // An exception comes straight after the test's name, or after its own frames.
    return isDeeper || (adjoins && EXCEPTION.test(line.text));
  }
  if (traits & (CHATTER | WARNING) && !isDeeper) return false;
  if (traits & TOTALS) return isDeeper && adjoins;
  if (isDeeper || traits & COMPARISON) return true;
  if (traits & RULE) return adjoins && previous === head;
  // The message follows the head at once; a diff has lines of context, and a report may end in its location.
  return (
    (adjoins && (previous === head || (previous.traits & COMPARISON) !== 0)) || (traits & LOCATION) !== 0
  );
}

function opening({ text, indent }: Line): string {
  return text
    .slice(indent, indent + 6)
    .replace(/\d+/, '#')
    .slice(0, 4);
}

function titleAbove(lines: readonly Line[], head: number, floor: number): number | undefined {
  for (let at = head - 1; at > Math.max(floor, head - MAX_TITLE_DISTANCE) && followsOn(lines, at + 1); at--) {
    const { traits, text } = lines[at] as Line;
    if (traits & PASS) break;
    if (traits & RULE && /^\s*(?:_{3,}|-{3,}) \S.* [-_]{3,}$/.test(text)) return at;
  }
  return undefined;
}
