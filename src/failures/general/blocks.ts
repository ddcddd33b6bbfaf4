import { followsOn, type Line } from './lines.js';
import {
  CHATTER,
  COMPARISON,
  DETAIL,
  declaresFailure,
  LIBRARY,
  LOCATION,
  PASS,
  RAISED,
  RULE,
  TOTALS,
  VERDICT,
  WARNING,
} from './signals.js';

/** One report of a failure, as positions in a list of lines. */
export interface FailureBlock {
  /** The line that declares the failure. */
  head: number;
  last: number;
  /** A ruled title above it, such as `____ test_total ____`. */
  title?: number;
}

export const MAX_BLOCK_LINES = 80;
export const MAX_BLANK_LINES = 2;
const KEY_LOCATIONS = 2;
const KEY_MESSAGES = 7;
const MAX_TITLE_DISTANCE = 200;
const EXCEPTION = /(?:Error|Exception)\b|^Traceback/;
const PLACED_EXCEPTION = /:\d+: \w*(?:Error|Exception)$/;
const NUMBERED = /^\s*\d+\) /;
const MESSAGE_MARGIN = /^E(?: {2}|$)/;

/** Groups each line that declares a failure with the message, diff, source and frames that follow it. */
export function findBlocks(lines: readonly Line[]): FailureBlock[] {
  const blocks: FailureBlock[] = [];
  for (let head = 0; head < lines.length; head++) {
    if (!declaresFailure((lines[head] as Line).traits)) continue;
    const last = blockEnd(lines, head);
    blocks.push({ head, last, title: titleAbove(lines, head, blocks.at(-1)?.last ?? -1) });
    head = last;
  }
  return blocks;
}

/** However long a block is, its title, head, messages, values and first frames in the user's code matter. */
export function keyLinesOf(lines: readonly Line[], { title, head, last }: FailureBlock): number[] {
  const keys = title === undefined ? [head] : [title, head];
  let locations = 0;
  let messages = 0;
  for (let at = head + 1; at <= last; at++) {
    const { traits } = lines[at] as Line;
    const isOwnLocation = (traits & (LOCATION | LIBRARY)) === LOCATION;
    const isMessage = at === head + 1 || traits & (VERDICT | COMPARISON);
    if (isOwnLocation ? locations++ < KEY_LOCATIONS : isMessage && messages++ < KEY_MESSAGES) keys.push(at);
  }
  return keys;
}

/** The name, the message and the place of a failure. Empty if the block gives no place in the user's code. */
export function essentialsOf(lines: readonly Line[], block: FailureBlock): number[] {
  const keys = keyLinesOf(lines, block);
  const traitsAt = (at: number) => (lines[at] as Line).traits;
  const place = keys.find((at) => (traitsAt(at) & (LOCATION | LIBRARY)) === LOCATION);
  if (place === undefined) return [];
  const message = keys.find((at) => at > block.head && traitsAt(at) & VERDICT && !(traitsAt(at) & LOCATION));
  return keys.filter((at) => at <= block.head || at === message || at === place);
}

function blockEnd(lines: readonly Line[], headAt: number): number {
  const head = lines[headAt] as Line;
  let last = headAt;
  let depth = head.indent;
  for (let at = headAt + 1; at < headAt + MAX_BLOCK_LINES && followsOn(lines, at); at++) {
    const line = lines[at] as Line;
    if (line.indent < 0 && at - last <= MAX_BLANK_LINES) continue;
    if (line.indent < 0) break;
    const previous = lines[last] as Line;
    const isQuoted = line.position === previous.position + 1 && MESSAGE_MARGIN.test(line.text);
    const isPart =
      declaresFailure(line.traits) && !(line.traits & DETAIL)
        ? restatesFailure(head, previous, line)
        : continues(head, previous, line, depth, lines[at + 1]);
    if (!isPart && !isQuoted) break;
    // A diff is often printed at the margin, whatever the indent of its report.
    if (line.traits & COMPARISON) depth = Math.min(depth, line.indent);
    last = at;
  }
  return last;
}

/** Whether a second alarming line is about the same failure, and does not start the next. */
function restatesFailure(head: Line, previous: Line, line: Line): boolean {
  const adjoins = line.position === previous.position + 1;
  if (line.traits & RAISED) return true;
  if (head.traits & TOTALS) return false;
  // Lines with the same opening are a list of failures.
  if (opening(line) === opening(head)) return false;
  // An exception comes straight after the test's name or its own frames, or signs off with its place.
  return line.indent > head.indent || (adjoins ? EXCEPTION : PLACED_EXCEPTION).test(line.text);
}

/** Lines that are indented by more than `depth` belong to the report. */
function continues(head: Line, previous: Line, line: Line, depth: number, next?: Line): boolean {
  const { traits } = line;
  if (traits & DETAIL) return true;
  if (traits & PASS) return false;
  const adjoins = line.position === previous.position + 1;
  const isDeeper = line.indent > depth;
  // A numbered failure's message comes next, whatever it sounds like.
  if (adjoins && previous === head && NUMBERED.test(head.text)) return true;
  // A diff's added line looks like a shell's trace.
  if (traits & (CHATTER | WARNING) && !isDeeper) return line.text.startsWith('+ ');
  if (traits & TOTALS) return isDeeper && adjoins;
  if (isDeeper || traits & COMPARISON) return true;
  if (adjoins && previous === head) return !(head.traits & traits & RULE);
  if (traits & RULE) return false;
  // A location ends this report, unless it introduces the next.
  if (traits & LOCATION) return !declaresFailure(next?.traits ?? 0);
  return adjoins && (previous.traits & COMPARISON) !== 0;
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
