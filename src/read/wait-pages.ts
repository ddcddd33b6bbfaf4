// What `wait` prints when it returns before the run has ended.
import { fitLine } from '../reply/fitted-line.js';
import type { Quantity } from '../settings/quantities.js';
import { isBinary } from '../text/binary.js';
import { formatCount, pluralize } from '../text/format.js';
import { finishedLines } from './growing-output.js';
import type { OutputFrame } from './output-frame.js';
import { numbered, pageFromEnd } from './page.js';
import { spanOf } from './range.js';

export interface WaitPage {
  reason: 'matched' | 'timeout';
  /** The number of the first of `lines`. */
  firstLine: number;
  /** The line that matched, or the end of what is new. */
  lines: string[];
  next: string | null;
  text: string;
}

export interface WaitRequest {
  patterns: string[] | undefined;
  ignoreCase?: boolean;
  fixedStrings?: boolean;
  timeout?: Quantity;
  isRunning: boolean;
}

/** Enough to tell where a silent command has stopped. */
const LINES_IF_NOTHING_IS_NEW = 5;
const MAX_MATCHED_BYTES = 2000;

export function matchPage(frame: OutputFrame, request: WaitRequest, line: number): WaitPage {
  const next = request.isRunning ? waitCommand(frame, request, line + 1) : null;
  const summary = `line ${line} of ${formatCount(frame.view.lineCount)} matches.`;
  const footer = next && frame.isRoomy ? [`Next match: ${next}`] : [];
  const room = frame.roomBetween(summary, footer);
  let matched = '';
  fitLine((maxBytes) => {
    matched = frame.view.text(line, Math.min(maxBytes, MAX_MATCHED_BYTES));
    return numbered(line, matched);
  }, room.left);
  const text = frame.text(summary, frame.numbered(line, [matched]), footer);
  return { reason: 'matched', firstLine: line, lines: [matched], next, text };
}

export function timeoutPage(frame: OutputFrame, request: WaitRequest, firstNewLine: number): WaitPage {
  const { view } = frame;
  const binary = isBinary(view.source);
  const newLines = Math.max(0, view.lineCount - firstNewLine + 1);
  const next = waitCommand(frame, request, Math.max(firstNewLine, finishedLines(view) + 1));
  const counted = newLines > 0 ? pluralize(newLines, 'new line') : 'no new lines';
  const news = binary ? 'its output is binary, and is not shown' : counted;
  const summary = `the wait timed out${request.patterns ? ' with no match' : ''}, and the run goes on; ${news}.`;
  const footer = [`Wait on: ${next}`];
  const earlier = (last: number) =>
    `Earlier lines: ${frame.command({ command: 'read', options: { lines: `${firstNewLine}-${last}` } })}`;
  const room = frame.roomBetween(summary, [...(frame.isRoomy ? [earlier(view.lineCount)] : []), ...footer]);
  const span = spanOf({ unit: 'tail', count: newLines || LINES_IF_NOTHING_IS_NEW }, view);
  const { firstLine, lines } = binary ? { firstLine: 1, lines: [] } : pageFromEnd({ view, span, room });
  if (frame.isRoomy && firstLine > firstNewLine) footer.unshift(earlier(firstLine - 1));
  const text = frame.text(summary, frame.numbered(firstLine, lines), footer);
  return { reason: 'timeout', firstLine, lines, next, text };
}

function waitCommand(frame: OutputFrame, request: WaitRequest, offset: number): string {
  const { patterns, ignoreCase, fixedStrings, timeout } = request;
  return frame.command({
    command: 'wait',
    options: {
      ignoreCase,
      fixedStrings,
      for: patterns,
      offset,
      timeout: typeof timeout === 'number' ? `${timeout}ms` : timeout,
    },
  });
}
