import { finishedLines } from '../read/growing-output.js';
import type { OutputFrame } from '../read/output-frame.js';
import { numbered, pageFromEnd } from '../read/page.js';
import { spanOf } from '../read/range.js';
import { fitLine } from '../reply/fitted-line.js';
import type { StoredOutput } from '../store/stored-output.js';
import { isBinary } from '../text/binary.js';
import { formatCount, pluralize } from '../text/format.js';
import { type StoredReply, storedFields } from './stored-reply.js';
import type { WaitOptions } from './wait.js';

/** What `wait` gives when it returns before it has seen the run end. `next` waits for what comes after. */
export interface WaitProgress extends StoredReply {
  reason: 'matched' | 'timeout';
  /** The number of the first of `lines`. */
  firstLine: number;
  /** The line that matched, or the end of what is new. */
  lines: string[];
}

interface Waited {
  output: StoredOutput;
  frame: OutputFrame;
  patterns: string[] | undefined;
  options: WaitOptions;
}

/** Enough to tell where a silent command has stopped. */
const LINES_IF_NOTHING_IS_NEW = 5;
const MAX_MATCHED_BYTES = 2000;

export function matchReply(waited: Waited, line: number): WaitProgress {
  const { output, frame } = waited;
  const next = output.record.state === 'running' ? waitCommand(waited, line + 1) : null;
  const summary = `line ${line} of ${formatCount(output.view.lineCount)} matches.`;
  const footer = next && frame.isRoomy ? [`Next match: ${next}`] : [];
  const room = frame.roomBetween(summary, footer);
  let matched = '';
  fitLine((maxBytes) => {
    matched = frame.view.text(line, Math.min(maxBytes, MAX_MATCHED_BYTES));
    return numbered(line, matched);
  }, room.left);
  return {
    reason: 'matched',
    ...progress(waited, { summary, firstLine: line, lines: [matched], footer }),
    next,
  };
}

export function timeoutReply(waited: Waited, firstNewLine: number): WaitProgress {
  const { frame, patterns } = waited;
  const { view } = frame;
  const newLines = Math.max(0, view.lineCount - firstNewLine + 1);
  const next = waitCommand(waited, Math.max(firstNewLine, finishedLines(view) + 1));
  const news = newLines > 0 ? pluralize(newLines, 'new line') : 'no new lines';
  const summary = `the wait timed out${patterns ? ' with no match' : ''}, and the run goes on; ${news}.`;
  const footer = [`Wait on: ${next}`];
  const earlier = (last: number) =>
    `Earlier lines: ${frame.command({ command: 'read', options: { lines: `${firstNewLine}-${last}` } })}`;
  const room = frame.roomBetween(summary, [...(frame.isRoomy ? [earlier(view.lineCount)] : []), ...footer]);
  const span = spanOf({ unit: 'tail', count: newLines || LINES_IF_NOTHING_IS_NEW }, view);
  const { firstLine, lines } = pageFromEnd({ view, span, room });
  if (frame.isRoomy && firstLine > firstNewLine) footer.unshift(earlier(firstLine - 1));
  return { reason: 'timeout', ...progress(waited, { summary, firstLine, lines, footer }), next };
}

function progress(
  { output, frame }: Waited,
  {
    summary,
    firstLine,
    lines,
    footer,
  }: { summary: string; firstLine: number; lines: string[]; footer: string[] },
): Omit<WaitProgress, 'reason' | 'next'> {
  const body = lines.map((text, at) => numbered(frame.palette.lineNumber(String(firstLine + at)), text));
  const text = frame.text(summary, body, footer);
  return {
    ...storedFields(output),
    binary: isBinary(output.view.source),
    notes: frame.notes,
    firstLine,
    lines,
    text,
  };
}

function waitCommand({ frame, patterns, options }: Waited, offset: number): string {
  const { ignoreCase, fixedStrings, timeout } = options;
  return frame.command({
    command: 'wait',
    options: {
      ignoreCase,
      fixedStrings,
      // Each line of a pattern is a pattern.
      for: patterns?.join('\n'),
      offset,
      timeout: typeof timeout === 'number' ? `${timeout}ms` : timeout,
    },
  });
}
