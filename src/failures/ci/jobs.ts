// A CI run's logs as jobs and steps, by the marks that the runner left in them.
import { LineFeed } from '../../text/each-line.js';
import { type EarlyReader, takeOver } from '../../text/head-start.js';
import { unmasked } from '../../text/source.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import type { Job } from './job.js';
import { LogReader, NAME_BYTES, type Origin, originOf, PROBED_BYTES } from './log-reader.js';

/** Where one of several files stands in the output that they were saved as. The line above it names it. */
export type SavedLog = LineRange;

/** One log that is larger is read like any other output, which is quicker. */
const MAX_LONE_LOG_BYTES = 256 * 1024 * 1024;

/** Where the files stand, from the record of an output that was saved from several. Undefined if it no longer adds up. */
export function savedLogsOf(extras: Record<string, unknown> | undefined, view: View): SavedLog[] | undefined {
  const logs = extras?.logs as (Partial<SavedLog> | null)[] | undefined;
  if (!Array.isArray(logs) || logs.at(-1)?.last !== view.lineCount) return undefined;
  const followsOn = (log: Partial<SavedLog> | null, at: number) =>
    log?.first === (logs[at - 1]?.last ?? 0) + 2 &&
    Number.isInteger(log.last) &&
    (log.last as number) >= log.first;
  return logs.every(followsOn) ? (logs as SavedLog[]) : undefined;
}

/** Undefined for one log that no known runner wrote. `mustStartAsJob` is for output that may only quote a job's end. */
export function readJobs(
  view: View,
  savedLogs: SavedLog[] | undefined,
  mustStartAsJob: boolean,
): Job[] | undefined {
  if (view.lineCount === 0) return undefined;
  if (savedLogs) return readSavedLogs(view, savedLogs, mustStartAsJob);
  if (view.source.size > MAX_LONE_LOG_BYTES) return undefined;
  const origin = originOf(view, { start: 0, end: view.span(view.lineCount).end }, mustStartAsJob);
  if (!origin.runner) return undefined;
  const begun = takeOver(view, LoneLog);
  return (begun?.origin.runner === origin.runner ? begun : new LoneLog(origin)).finish(view);
}

/** A reader for a growing output, if it starts as a CI job's log. */
export function beginOnJobs(soFar: View): EarlyReader | undefined {
  const origin = originOf(soFar, { start: 0, end: PROBED_BYTES }, true);
  return origin.runner && new LoneLog(origin);
}

class LoneLog extends LineFeed {
  readonly origin: Origin;
  private readonly log: LogReader;

  constructor(origin: Origin) {
    const log = new LogReader(origin, 1, null);
    super((text, line) => {
      log.read(text, line);
      return true;
    });
    this.origin = origin;
    this.log = log;
  }

  override advance(soFar: View): boolean {
    return soFar.source.size <= MAX_LONE_LOG_BYTES && super.advance(soFar);
  }

  finish(view: View): Job[] {
    this.readRest(unmasked(view.source));
    return this.log.finish(view, view.lineCount);
  }
}

function readSavedLogs(view: View, ranges: SavedLog[], mustStartAsJob: boolean): Job[] {
  const logs = ranges.map(({ first, last }) => {
    const span = { start: view.span(first).start, end: view.span(last).end };
    const name = () => view.text(first - 1, NAME_BYTES).slice('==> '.length, -' <=='.length);
    return { last, reader: new LogReader(originOf(view, span, mustStartAsJob), first, name) };
  });
  let current = 0;
  new LineFeed((text, line) => {
    while (line > (logs[current]?.last ?? line)) current++;
    logs[current]?.reader.read(text, line);
    return true;
  }).readRest(unmasked(view.source));
  return logs.flatMap(({ last, reader }) => reader.finish(view, last));
}
