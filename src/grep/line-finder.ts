import { setTimeout as sleep } from 'node:timers/promises';
import { finishedLines } from '../read/growing-output.js';
import type { StoredOutput } from '../store/stored-output.js';
import { asBasicPatterns } from './basic-pattern.js';
import { type PatternOptions, toExpression } from './pattern.js';
import { Search } from './search.js';

/** A line without its LF may be a prompt, or half of a line. It counts once nothing has been added for this long. */
const UNFINISHED_LINE_MS = 40;
/** Each search starts ripgrep, so a command that never pauses is searched only this often. */
const SEARCH_EVERY_MS = 50;

/** `ready\|error` is plain grep's way to say either. Taken only for a bar, it would wait for ever. */
function expressionOf(patterns: string[], options: PatternOptions): string {
  const fromHabit = patterns.filter((pattern) => /\S\\\|\S/.test(pattern));
  return toExpression([...patterns, ...(asBasicPatterns(fromHabit, options) ?? [])], options);
}

/** Searches each line of a growing output once. */
export class LineFinder {
  /** An unfinished line matches, and is waiting for its turn. */
  private hasUnfinishedLine = false;
  private readonly expression: string;
  private fromLine: number;
  private searched = { bytes: -1, atMs: 0 };

  constructor(patterns: string[], options: PatternOptions, fromLine: number) {
    this.expression = expressionOf(patterns, options);
    this.fromLine = fromLine;
  }

  /** How soon to look again even if nothing is written. */
  get dueInMs(): number | undefined {
    return this.hasUnfinishedLine ? UNFINISHED_LINE_MS : undefined;
  }

  async rest(): Promise<void> {
    const leftMs = this.searched.atMs + SEARCH_EVERY_MS - performance.now();
    if (leftMs > 0) await sleep(leftMs);
  }

  /** The first look runs even on an empty output, so that a bad pattern is reported at once. */
  async look(output: StoredOutput, isLastLook: boolean): Promise<number | undefined> {
    const { view, record } = output;
    // The true end of an output that passed its cap takes the place of lines that have been searched.
    const isRewritten = record.cutAtLine !== undefined && this.searched.bytes >= 0;
    if (isRewritten) this.fromLine = Math.min(this.fromLine, record.cutAtLine as number);
    const hasGrown = isRewritten || view.source.size !== this.searched.bytes;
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
