// It reads unmasked lines, which is quicker and can begin while a command runs. So it keeps none of their text: a
// name is read again at the end, from the masked view.
import { cleanText } from '../../text/clean.js';
import { detached } from '../../text/detached.js';
import type { Span } from '../../text/long-line.js';
import { BLOCK_BYTES, readBytes, unmasked } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { after, anyOf } from '../formats/pattern.js';
import type { Job } from './job.js';
import { JobReader, type Name } from './job-reader.js';
import { RUNNERS, type Runner } from './runners.js';

export const PROBED_BYTES = 8 * 1024;
export const NAME_BYTES = 400;
/** Jenkins's and Buildkite's timestamps. The view has dropped the other runners'. */
const CLOCK = /^(?:\[[\d:.TZ-]{8,30}\]|\d\d:\d\d:\d\d) +/;
const GH_RAW_PREFIX = /^[^\t\n]+\t[^\t\n]+\t(?:\xef\xbb\xbf)?\d{4}-\S+Z/;
const GH_PREFIX = /^([^\t]+)\t([^\t]+)\t/;

/** What wrote a log. `gh` downloads one with a job and a step before each line. */
export interface Origin {
  runner: Runner | undefined;
  isFromGh: boolean;
}

/** `mustStartAsJob` is for output that may only quote a job's end. */
export function originOf({ source }: View, { start, end }: Span, mustStartAsJob: boolean): Origin {
  const probe = (from: number) =>
    readBytes(unmasked(source), from, Math.min(end, from + PROBED_BYTES)).toString('latin1');
  const head = probe(start);
  const ends = mustStartAsJob ? head : `${head}\n${probe(Math.max(start, end - PROBED_BYTES))}`;
  return { runner: RUNNERS.find(({ sign }) => sign.test(ends)), isFromGh: GH_RAW_PREFIX.test(head) };
}

/** One file, which holds several jobs if gh wrote it or they were joined. */
export class LogReader {
  readonly origin: Origin;
  /** With this, most lines are done with at a glance. */
  private readonly anyMark: RegExp;
  private readonly jobs: JobReader[];
  private job: JobReader;
  private hasStarted = false;
  /** gh's, on the latest line that had one. */
  private prefix: { text: string; job?: string; step?: Name } = { text: '' };

  constructor(origin: Origin, firstLine: number, name: Name | null) {
    this.origin = origin;
    this.anyMark = after(CLOCK, anyOf(...(origin.runner?.marks ?? []).map(([, pattern]) => pattern)));
    this.job = new JobReader(firstLine, name);
    this.jobs = [this.job];
  }

  read(whole: string, line: number): void {
    if (!this.origin.runner || line < this.job.first) return;
    const text = this.origin.isFromGh ? this.withoutGhPrefix(whole, line) : whole;
    const start = startOf(text);
    const isMark = this.anyMark.test(start) && this.readMark(start.replace(CLOCK, ''), line);
    if (!isMark) this.job.readOutput(text, line);
  }

  finish(view: View, lastLine: number): Job[] {
    const hasRunner = this.origin.runner !== undefined;
    return this.jobs.map((job, at) =>
      job.finish(view, (this.jobs[at + 1]?.first ?? lastLine + 1) - 1, hasRunner),
    );
  }

  private readMark(words: string, line: number): boolean {
    const { runner, isFromGh } = this.origin;
    for (const [mark, pattern] of runner?.marks ?? []) {
      const match = pattern.exec(words);
      if (!match) continue;
      const said = match[1] ? { name: nameInMark(line, pattern, isFromGh), exitCode: Number(match[1]) } : {};
      if (mark !== 'job starts') this.job.read(mark, line, said, this.prefix.step);
      else if (this.hasStarted && !isFromGh) this.startJob(line, null);
      this.hasStarted ||= mark === 'job starts';
      return true;
    }
    return false;
  }

  private startJob(line: number, name: Name | null): void {
    if (line === this.job.first) this.jobs.pop();
    this.job = new JobReader(line, name);
    this.jobs.push(this.job);
  }

  private withoutGhPrefix(text: string, line: number): string {
    if (this.prefix.text !== '' && text.startsWith(this.prefix.text))
      return text.slice(this.prefix.text.length);
    if (!text.includes('\t')) return text;
    const [prefix, job, step] = GH_PREFIX.exec(detached(text.slice(0, 2 * NAME_BYTES))) ?? [];
    if (prefix === undefined) return text;
    if (job !== this.prefix.job) this.startJob(line, nameInPrefix(line, 1));
    this.prefix = { text: prefix, job, step: step === 'UNKNOWN STEP' ? undefined : nameInPrefix(line, 2) };
    // Some steps, such as starting containers, have no mark of their own.
    if (this.prefix.step && !text.startsWith('##[group]Run ', prefix.length)) {
      this.job.read('step starts', line, { name: this.prefix.step });
      this.job.read('script ends', line - 1, {});
    }
    return text.slice(prefix.length);
  }
}

const startOf = (text: string) => text.slice(0, NAME_BYTES).trimEnd();

function nameInMark(line: number, pattern: RegExp, isFromGh: boolean): Name {
  return nameOn(line, (text) => {
    const words = startOf(isFromGh ? text.replace(GH_PREFIX, '') : text).replace(CLOCK, '');
    return pattern.exec(words)?.[1];
  });
}

function nameInPrefix(line: number, group: number): Name {
  return nameOn(line, (text) => GH_PREFIX.exec(text)?.[group]);
}

function nameOn(line: number, pick: (text: string) => string | undefined): Name {
  let name: string | undefined;
  return (view) => {
    const { start, end } = view.span(line);
    name ??= detached(
      pick(cleanText(readBytes(view.source, start, Math.min(end, start + BLOCK_BYTES)))) ?? '',
    );
    return name;
  };
}
