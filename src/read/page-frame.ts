import { type HintOptions, NEXT_PAGE } from '../reply/hints.js';
import { formatCount, noteLine } from '../text/format.js';
import type { Span } from '../text/long-line.js';
import { LF, readBytes } from '../text/source.js';
import type { View } from '../text/view.js';
import type { OutputFrame } from './output-frame.js';
import type { Page } from './page.js';
import type { Range } from './range.js';

const EARLIER = 'Earlier lines: ';
const LATER = 'Still running. Later: ';

function startsLine({ source }: View, offset: number): boolean {
  return offset === 0 || readBytes(source, offset - 1, offset)[0] === LF;
}

/** The options of `spill read` that ask for a span: by line where they can. */
function rangeOptions(view: View, { start, end }: Span): HintOptions {
  const isOpen = end === view.source.size;
  if (!startsLine(view, start) || !(isOpen || startsLine(view, end)))
    return { bytes: `${start}-${isOpen ? '' : end - 1}` };
  const first = view.lineAt(start);
  return isOpen ? { offset: first } : { lines: `${first}-${view.lineAt(end - 1)}` };
}

/** `bytes` is given when the page holds part of a line. */
export function pageSummary(first: number, last: number, lineCount: number, bytes?: Span): string {
  const lines = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return `${lines} of ${formatCount(lineCount)}${bytes ? `, bytes ${bytes.start}-${bytes.end - 1}` : ''}.`;
}

export function summarizePage(view: View, { firstLine, lines, span }: Page): string {
  if (lines.length === 0) return view.lineCount === 0 ? 'the output is empty.' : 'no more lines yet.';
  const isWhole =
    startsLine(view, span.start) && (span.end === view.source.size || startsLine(view, span.end));
  return pageSummary(firstLine, firstLine + lines.length - 1, view.lineCount, isWhole ? undefined : span);
}

interface PagePlace {
  view: View;
  range: Range;
  /** All that was asked for. */
  span: Span;
  page: Page;
  frame: OutputFrame;
  isRunning: boolean;
}

export function pageFooter({ view, range, span, page, frame, isRunning }: PagePlace): {
  footer: string[];
  next: string | null;
} {
  const rest =
    range.unit === 'tail'
      ? { start: span.start, end: page.span.start }
      : { start: page.span.end, end: span.end };
  const command = () => readCommand(frame, range, rangeOptions(view, rest));
  if (rest.start >= rest.end) {
    if (page.span.end < view.source.size) return { footer: [], next: null };
    return {
      footer: [isRunning && range.unit !== 'tail' ? LATER + command() : endNote(isRunning)],
      next: null,
    };
  }
  const next = command();
  if (range.unit === 'tail') return { footer: [EARLIER + next], next };
  const line = view.lineAt(rest.start);
  const skip =
    frame.isRoomy && !startsLine(view, rest.start) && line < view.lineCount ? [skipNote(line)] : [];
  return { footer: [...skip, NEXT_PAGE + next], next };
}

/** No footer costs more. */
export function widestFooter({ source, lineCount }: View, range: Range, frame: OutputFrame): string[] {
  const command = readCommand(frame, range, { bytes: `${source.size}-${source.size}` });
  return [...(frame.isRoomy ? [skipNote(lineCount)] : []), LATER + command];
}

function readCommand(frame: OutputFrame, { limit }: Range, options: HintOptions): string {
  return frame.command({ command: 'read', options: { ...options, limit } });
}

function endNote(isRunning: boolean): string {
  return noteLine(isRunning ? 'end of the output so far.' : 'end of output.');
}

/** Lets a reader step over the rest of a line that takes many pages. */
function skipNote(line: number): string {
  return noteLine(`this line goes on; --offset ${line + 1} skips the rest of it.`);
}
