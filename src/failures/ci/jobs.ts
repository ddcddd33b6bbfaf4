// A CI run's logs as jobs and steps, by the marks that the runner left in them.
import { detached, everyLine } from '../../text/each-line.js';
import { readBytes, unmasked } from '../../text/source.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import { after, anyOf } from '../formats/pattern.js';
import type { Job } from './job.js';
import { JobReader } from './job-reader.js';
import { RUNNERS, type Runner } from './runners.js';

/** Where one of several files stands in the output that they were saved as. The line above it names it. */
export type SavedLog = LineRange;

const PROBED_BYTES = 8 * 1024;
/** One log that is larger is read like any other output, which is quicker. */
const MAX_LONE_LOG_BYTES = 256 * 1024 * 1024;
const NAME_BYTES = 400;
/** Jenkins's and Buildkite's timestamps. The view has dropped the other runners'. */
const CLOCK = /^(?:\[[\d:.TZ-]{8,30}\]|\d\d:\d\d:\d\d) +/;
const GH_RAW_PREFIX = /^[^\t\n]+\t[^\t\n]+\t(?:\xef\xbb\xbf)?\d{4}-\S+Z/;
const GH_PREFIX = /^([^\t]+)\t([^\t]+)\t/;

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
  if (view.lineCount === 0 || (!savedLogs && view.source.size > MAX_LONE_LOG_BYTES)) return undefined;
  const logs = (savedLogs ?? [{ first: 1, last: view.lineCount }]).map((range) => {
    const name = savedLogs
      ? view.text(range.first - 1, NAME_BYTES).slice('==> '.length, -' <=='.length)
      : null;
    return new LogReader(view, range, name, mustStartAsJob);
  });
  if (!savedLogs && !logs[0]?.runner) return undefined;
  let current = 0;
  everyLine(view, (text, line) => {
    while (logs[current] && line > (logs[current] as LogReader).range.last) current++;
    logs[current]?.read(text, line);
    return true;
  });
  return logs.flatMap((log) => log.finish());
}

/** One file, which holds several jobs if gh wrote it or they were joined. */
class LogReader {
  readonly range: LineRange;
  readonly runner: Runner | undefined;
  /** With this, most lines are done with at a glance. */
  private readonly anyMark: RegExp;
  private readonly isFromGh: boolean;
  private readonly jobs: Job[] = [];
  private job: JobReader;
  private hasStarted = false;
  private prefix = { text: '', step: undefined as string | undefined };

  constructor(view: View, range: LineRange, name: string | null, mustStartAsJob: boolean) {
    const [{ start }, { end }] = [view.span(range.first), view.span(range.last)];
    const probe = (from: number) =>
      readBytes(unmasked(view.source), from, Math.min(end, from + PROBED_BYTES)).toString('latin1');
    const head = probe(start);
    const ends = mustStartAsJob ? head : `${head}\n${probe(Math.max(start, end - PROBED_BYTES))}`;
    this.range = range;
    this.runner = RUNNERS.find(({ sign }) => sign.test(ends));
    this.anyMark = after(CLOCK, anyOf(...(this.runner?.marks ?? []).map(([, pattern]) => pattern)));
    this.isFromGh = GH_RAW_PREFIX.test(head);
    this.job = new JobReader(range.first, name);
  }

  read(whole: string, line: number): void {
    if (!this.runner || line < this.range.first) return;
    const text = this.isFromGh ? this.withoutGhPrefix(whole, line) : whole;
    const start = text.slice(0, NAME_BYTES).trimEnd();
    const isMark = this.anyMark.test(start) && this.readMark(start.replace(CLOCK, ''), line);
    if (!isMark) this.job.readOutput(text, line);
  }

  private readMark(words: string, line: number): boolean {
    for (const [mark, pattern] of this.runner?.marks ?? []) {
      const match = pattern.exec(words);
      if (!match) continue;
      if (mark !== 'job starts') this.job.read(mark, line, match[1], this.prefix.step);
      else if (this.hasStarted && !this.isFromGh) this.startJob(line, null);
      this.hasStarted ||= mark === 'job starts';
      return true;
    }
    return false;
  }

  finish(): Job[] {
    return [...this.jobs, this.job.finish(this.range.last, this.runner !== undefined)];
  }

  private startJob(line: number, name: string | null): void {
    if (line > this.job.first) this.jobs.push(this.job.finish(line - 1, true));
    this.job = new JobReader(line, name);
  }

  private withoutGhPrefix(text: string, line: number): string {
    if (this.prefix.text !== '' && text.startsWith(this.prefix.text))
      return text.slice(this.prefix.text.length);
    if (!text.includes('\t')) return text;
    const [prefix, job, step] = GH_PREFIX.exec(detached(text.slice(0, 2 * NAME_BYTES))) ?? [];
    if (prefix === undefined || job === undefined) return text;
    if (job !== this.job.name) this.startJob(line, job);
    this.prefix = { text: prefix, step: step === 'UNKNOWN STEP' ? undefined : step };
    // Some steps, such as starting containers, have no mark of their own.
    if (this.prefix.step && !text.startsWith('##[group]Run ', prefix.length)) {
      this.job.read('step starts', line, this.prefix.step);
      this.job.read('script ends', line - 1, undefined);
    }
    return text.slice(prefix.length);
  }
}
