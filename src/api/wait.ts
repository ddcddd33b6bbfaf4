import { setTimeout as sleep } from 'node:timers/promises';
import { excerptReply, type Reply } from '../capture/reply.js';
import { asBasicPatterns } from '../grep/basic-pattern.js';
import { checkPatterns, type PatternOptions, toExpression } from '../grep/pattern.js';
import { Search } from '../grep/search.js';
import { finishedLines, GrowingOutput } from '../read/growing-output.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { parseFirstLine } from '../read/range.js';
import { parseDuration, type Quantity } from '../settings/quantities.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import type { StoredOutput } from '../store/stored-output.js';
import { oneLine } from '../text/format.js';
import { resolveRun } from './background-run.js';
import { matchReply, timeoutReply, type WaitProgress } from './wait-replies.js';

export interface WaitOptions extends FrameOptions, Pick<PatternOptions, 'ignoreCase' | 'fixedStrings'> {
  /** Returns at the first line that matches, as `grep` matches. */
  for?: string | readonly string[];
  /** The first line to search, and to show after a timeout. */
  offset?: Quantity;
  /** How long to wait: milliseconds, or text with a unit. The run is left alone. */
  timeout?: Quantity;
  /** Stops waiting, with the signal's reason as the error. The run is left alone. */
  signal?: AbortSignal;
}

export type WaitResult = (Reply & { reason: 'ended' }) | WaitProgress;

/** A line without its LF may be a prompt, or half of a line. It counts once nothing has been added for this long. */
const UNFINISHED_LINE_MS = 40;
/** Each search starts ripgrep, so a command that never pauses is searched only this often. */
const SEARCH_EVERY_MS = 50;

/** Waits until a run ends, a line of it matches, or the time is up. With no ref, for the latest background run. */
export async function wait(ref?: string, options: WaitOptions = {}): Promise<WaitResult> {
  const settings = resolveSettings(options);
  const timeoutMs = options.timeout === undefined ? Infinity : parseDuration('timeout', options.timeout);
  const deadlineMs = performance.now() + timeoutMs;
  const offset = parseFirstLine(options.offset);
  const patterns = options.for === undefined ? undefined : checkPatterns(options.for);
  const finder = patterns && new LineFinder(expressionOf(patterns, options), offset);
  const growing = new GrowingOutput(resolveRun(ref, settings), settings);
  try {
    const firstNewLine = options.offset === undefined ? finishedLines(growing.soFar().view) + 1 : offset;
    const reply = () => {
      const output = growing.scanned();
      return { output, frame: new OutputFrame(output, settings, options), patterns, options };
    };
    for (;;) {
      const isRunning = growing.isRunning();
      const isLate = performance.now() >= deadlineMs;
      const line = await finder?.look(growing.soFar(), !isRunning || isLate);
      if (line !== undefined) return matchReply(reply(), line);
      if (!isRunning) return endedReply(growing.soFar(), settings, patterns, options);
      if (isLate) return timeoutReply(reply(), firstNewLine);
      const limitMs = finder?.hasUnfinishedLine ? UNFINISHED_LINE_MS : deadlineMs - performance.now();
      await growing.change(limitMs, options.signal);
      await finder?.rest();
    }
  } finally {
    growing.close();
  }
}

/** `ready\|error` is plain grep's way to say either. Taken only for a bar, it would wait for ever. */
function expressionOf(patterns: string[], options: WaitOptions): string {
  const fromHabit = patterns.filter((pattern) => /\S\\\|\S/.test(pattern));
  return toExpression([...patterns, ...(asBasicPatterns(fromHabit, options) ?? [])], options);
}

/** Searches each line of a growing output once. */
class LineFinder {
  /** An unfinished line is waiting for its turn. */
  hasUnfinishedLine = false;
  private readonly expression: string;
  private fromLine: number;
  private searched = { bytes: -1, atMs: 0 };

  constructor(expression: string, fromLine: number) {
    this.expression = expression;
    this.fromLine = fromLine;
  }

  async rest(): Promise<void> {
    const leftMs = this.searched.atMs + SEARCH_EVERY_MS - performance.now();
    if (leftMs > 0) await sleep(leftMs);
  }

  /** The first look runs even on an empty output, so that a bad pattern is reported at once. */
  async look(output: StoredOutput, isLastLook: boolean): Promise<number | undefined> {
    const { view } = output;
    const hasGrown = view.source.size !== this.searched.bytes;
    if (!hasGrown && !this.hasUnfinishedLine) return undefined;
    if (hasGrown) this.searched = { bytes: view.source.size, atMs: performance.now() };
    const isSettled =
      isLastLook || (!hasGrown && performance.now() - this.searched.atMs >= UNFINISHED_LINE_MS);
    const { expression, fromLine } = this;
    const [line] = hasGrown
      ? await new Search(output, { expression, fromLine, invert: false }).firstLines(1)
      : [view.lineCount];
    const finished = finishedLines(view);
    if (line !== undefined && (line <= finished || isSettled)) return line;
    this.hasUnfinishedLine = line !== undefined;
    this.fromLine = Math.max(fromLine, finished + 1);
    return undefined;
  }
}

function endedReply(
  output: StoredOutput,
  settings: Settings,
  patterns: string[] | undefined,
  options: WaitOptions,
): WaitResult {
  const { record } = output;
  const from = options.offset === undefined ? '' : ` from line ${options.offset} on`;
  const notes = [
    record.state === 'interrupted' && 'The spill that ran this command was killed, so its status is lost.',
    patterns && `The run ended, and no line${from} matched "${oneLine(patterns.join('|'), 60)}".`,
  ].filter((note) => typeof note === 'string');
  const noted = { ...output, record: { ...record, notes: [...notes, ...(record.notes ?? [])] } };
  // A run in the foreground whose output fitted has removed its file.
  const saved = output.location.folder.bodyStats(output.location.file) && output.saved;
  return { reason: 'ended', ...excerptReply({ ...noted, saved }, settings) };
}
