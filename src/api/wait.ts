import { resolveRun } from '../capture/background/find-run.js';
import { rehearse } from '../capture/recording/rehearsal.js';
import { excerptReply, type Reply } from '../capture/reply.js';
import { LineFinder } from '../grep/line-finder.js';
import { checkPatterns, type PatternOptions } from '../grep/pattern.js';
import { finishedLines, GrowingOutput } from '../read/growing-output.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { parseFirstLine } from '../read/range.js';
import { matchPage, timeoutPage, type WaitPage } from '../read/wait-pages.js';
import { parseDuration, type Quantity } from '../settings/quantities.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import type { StoredOutput } from '../store/stored-output.js';
import { oneLine } from '../text/format.js';
import { maskerOf } from '../trust/secrets/secrets.js';
import { type StoredReply, storedReply } from './stored-reply.js';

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

/** What `wait` gives when it returns before it has seen the run end. `next` waits for what comes after. */
export interface WaitProgress extends StoredReply, WaitPage {}

export type WaitResult = (Reply & { reason: 'ended' }) | WaitProgress;

/** Waits until a run ends, a line of it matches, or the time is up. With no ref, for the latest background run. */
export async function wait(ref?: string, options: WaitOptions = {}): Promise<WaitResult> {
  options.signal?.throwIfAborted();
  const settings = resolveSettings(options);
  const timeoutMs = options.timeout === undefined ? Infinity : parseDuration('timeout', options.timeout);
  const deadlineMs = performance.now() + timeoutMs;
  const offset = parseFirstLine(options.offset);
  const patterns = options.for === undefined ? undefined : checkPatterns(options.for);
  const finder = patterns && new LineFinder(patterns, options, offset);
  const growing = new GrowingOutput(resolveRun(ref, settings), settings);
  try {
    const firstNewLine = options.offset === undefined ? finishedLines(growing.soFar().view) + 1 : offset;
    const progress = (pageOf: typeof matchPage, line: number): WaitProgress => {
      const output = growing.scanned();
      const frame = new OutputFrame(output, settings, options);
      const request = { ...options, patterns, isRunning: output.record.state === 'running' };
      return { ...storedReply(output, frame), ...pageOf(frame, request, line) };
    };
    for (;;) {
      const isRunning = growing.isRunning();
      const isLate = performance.now() >= deadlineMs;
      const line = await finder?.look(growing.soFar(), !isRunning || isLate);
      if (line !== undefined) return progress(matchPage, line);
      if (!isRunning) return endedReply(growing.soFar(), settings, patterns, options);
      if (isLate) return progress(timeoutPage, firstNewLine);
      if (!finder) rehearse(growing.soFar().view, settings);
      await growing.change(finder?.dueInMs ?? deadlineMs - performance.now(), options.signal);
      await finder?.rest();
    }
  } finally {
    growing.close();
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
    patterns &&
      `The run ended, and no line${from} matched "${oneLine(maskerOf(settings.env)(patterns.join('|')), 60)}".`,
  ].filter((note) => typeof note === 'string');
  const noted = { ...output, record: { ...record, notes: [...notes, ...(record.notes ?? [])] } };
  // A run in the foreground whose output fitted has removed its file.
  const saved = output.location.folder.bodyStats(output.location.file) && output.saved;
  return { reason: 'ended', ...excerptReply({ ...noted, saved }, settings) };
}
