// Searching a saved output. ripgrep does the matching, on the same cleaned text that every reply shows.
import { bestEffort } from '../errors.js';
import { openForReading, withFile } from '../store/private-files.js';
import type { StoredOutput } from '../store/stored-output.js';
import { lastFrame } from '../text/long-line.js';
import { type ByteSource, lineBlocks, readBytes, unmasked } from '../text/source.js';
import type { View } from '../text/view.js';
import { findHugeLines, type HugeLine, matchingPieces, type Piece, wholePiece } from './huge-lines.js';
import { LINE_NUMBER_ARGS, Ripgrep } from './ripgrep.js';
import { isPlainSource } from './searchable.js';
import { runRipgrep, type SpanSearch, searchSideBySide } from './span-search.js';

export interface Query {
  expression: string;
  invert: boolean;
  fromLine: number;
  /** What the expression matches, if that is only a few fixed phrases. */
  phrases?: string[];
}

/** Below this, piping the text to ripgrep costs next to nothing. */
const DIRECT_MIN_BYTES = 4 * 1024 * 1024;
/** A file that starts with this much plain text is probably plain throughout. */
const SAMPLE_BYTES = 1024 * 1024;
/** Below this, a second thread would take longer to start than it saves. */
const SHARED_MIN_BYTES = 128 * 1024 * 1024;
/** The second thread starts late. */
const FIRST_THREAD_SHARE = 0.54;
/** Looking for secrets round one line takes about as long as for this much of a whole output. */
const LINE_CHECK_BYTES = 64 * 1024;

/** Finds the lines of an output's cleaned view that a query selects. */
export class Search {
  readonly view: View;
  readonly query: Query;
  private readonly hugeLines: HugeLine[];
  private hugeMatches: Promise<Piece[]> | undefined;
  /** A big, finished file with no huge line, which ripgrep reads much faster by itself than from a pipe. */
  private plainFile: { path: string; isCertain: boolean } | undefined;
  /** Known once all of the output has been looked through. */
  private holdsSecret: boolean | undefined;
  /** True while it may pay to search the unmasked bytes first. */
  private triesUnmasked: boolean;

  constructor({ view, record, saved }: StoredOutput, query: Query) {
    this.view = view;
    this.query = query;
    this.hugeLines = findHugeLines(view, query.fromLine);
    const isWholeFile = query.fromLine === 1 && this.hugeLines.length === 0 && record.state !== 'running';
    if (isWholeFile && view.source.size >= DIRECT_MIN_BYTES && isPlainSource(view.source, SAMPLE_BYTES))
      this.plainFile = { path: saved.path, isCertain: false };
    const { masking, size } = view.source;
    const missesMasks = query.phrases?.every((phrase) => masking && !masking.maySay(phrase)) ?? false;
    this.triesUnmasked =
      missesMasks && !query.invert && this.hugeLines.length === 0 && size >= DIRECT_MIN_BYTES;
  }

  async count(maxLines: number): Promise<number> {
    const lines = await this.linesFromUnmasked(maxLines);
    if (lines) return lines.length;
    const [count = 0] = await this.numbers('count', maxLines);
    return Math.min(maxLines, count + (await this.selectedHugeLines()).length);
  }

  async firstLines(maxLines: number): Promise<number[]> {
    const ordinary =
      (await this.linesFromUnmasked(maxLines)) ?? (await this.linesIn(this.view.source, maxLines));
    return [...ordinary, ...(await this.selectedHugeLines())].sort((a, b) => a - b).slice(0, maxLines);
  }

  /** Calls `visit` with what ripgrep prints for each selected line that is not huge. */
  async scan(args: string[], visit: (line: number, text: string) => void): Promise<void> {
    const renumber = this.renumberer();
    for await (const rows of runRipgrep(this.view.source, this.spanSearch(['--line-number', ...args])).rows())
      for (const row of rows) visit(renumber(Number.parseInt(row, 10)), row.slice(row.indexOf(':') + 1));
  }

  async selectedHugeLines(): Promise<number[]> {
    const matching = new Set((await this.hugePieces()).map(({ line }) => line));
    return this.hugeLines.map(({ line }) => line).filter((line) => matching.has(line) !== this.query.invert);
  }

  hugePieces(): Promise<Piece[]> {
    this.hugeMatches ??= matchingPieces(this.view, this.hugeLines, this.query.expression);
    return this.hugeMatches;
  }

  /** Where a matching line's matches are. */
  async piecesOf(line: number): Promise<Piece[]> {
    if (this.hugeLines.some((huge) => huge.line === line))
      return (await this.hugePieces()).filter((piece) => piece.line === line);
    return [wholePiece(line, lastFrame(this.view.source, this.view.span(line)))];
  }

  /**
   * Masking can only take away matches of a phrase that no mask holds. So if none of the lines that match without
   * masking has a secret, they are the answer, and the rest of the output need not be looked through for secrets.
   */
  private async linesFromUnmasked(maxLines: number): Promise<number[] | undefined> {
    if (!this.triesUnmasked) return undefined;
    const { source } = this.view;
    const mostChecked = Math.floor(source.size / LINE_CHECK_BYTES);
    const lines = await this.linesIn(unmasked(source), Math.min(maxLines, mostChecked + 1));
    const hasNoSecret = (line: number) => {
      const { start, end } = this.view.span(line);
      return readBytes(source, start, end).equals(readBytes(unmasked(source), start, end));
    };
    this.triesUnmasked = lines.length <= mostChecked && lines.every(hasNoSecret);
    return this.triesUnmasked ? lines : undefined;
  }

  private async linesIn(source: ByteSource, maxLines: number): Promise<number[]> {
    const positions = await this.numbers('positions', maxLines, source);
    return positions.slice(0, maxLines).map(this.renumberer());
  }

  /** How many lines that are not huge it selects, or their positions among those. There may be more than `maxLines`. */
  private async numbers(
    which: 'count' | 'positions',
    maxLines: number,
    source = this.view.source,
  ): Promise<number[]> {
    const args = [...(which === 'count' ? ['--count'] : LINE_NUMBER_ARGS), ...maxCountArgs(maxLines)];
    const direct = await this.numbersFromFile(args, source);
    if (direct) return direct;
    const middleLine = this.middleLine();
    if (!middleLine) return runRipgrep(source, this.spanSearch(args)).numbers();

    const countOf = (numbers: number[]) => (which === 'count' ? (numbers[0] ?? 0) : numbers.length);
    const [first, second] = await searchSideBySide(
      source,
      [this.spanSearch(args, this.query.fromLine, middleLine), this.spanSearch(args, middleLine)],
      (numbers) => countOf(numbers) >= maxLines,
    );
    if (which === 'count') return [countOf(first) + countOf(second)];
    const hugeBefore = this.hugeLines.filter(({ line }) => line < middleLine).length;
    return first.concat(second.map((position) => position + middleLine - this.query.fromLine - hugeBefore));
  }

  /** Where a second thread's share begins, if there is enough to share. */
  private middleLine(): number | undefined {
    const { view, query } = this;
    const start = this.startOf(query.fromLine);
    const bytes = view.source.size - start;
    return bytes < SHARED_MIN_BYTES ? undefined : view.lineAt(start + Math.floor(bytes * FIRST_THREAD_SHARE));
  }

  /** Undefined unless ripgrep can read the file by itself. */
  private async numbersFromFile(args: string[], source: ByteSource): Promise<number[] | undefined> {
    const { plainFile, query } = this;
    // A sweep may have taken the name since, but the open view still has every byte.
    const fd = plainFile && bestEffort(() => openForReading(plainFile.path));
    if (!plainFile || fd === undefined) return undefined;
    // ripgrep starts at once, and meanwhile the file is checked for anything to clean.
    const search = withFile(fd, () => new Ripgrep(query.expression, this.withInversion(args), fd));
    plainFile.isCertain ||= isPlainSource(unmasked(source));
    if (plainFile.isCertain && !this.hasSecret(source)) return search.numbers();
    this.plainFile = undefined;
    await search.stop();
    return undefined;
  }

  private hasSecret(source: ByteSource): boolean {
    if (!source.masking) return false;
    if (this.holdsSecret === undefined) {
      for (const _block of lineBlocks(source)) if (source.masking.hasMasked) break;
      this.holdsSecret = source.masking.hasMasked;
    }
    return this.holdsSecret;
  }

  private withInversion(args: string[]): string[] {
    return this.query.invert ? [...args, '--invert-match'] : args;
  }

  /** Of the lines that are not huge, from one line up to but not including another. */
  private spanSearch(
    args: string[],
    fromLine = this.query.fromLine,
    toLine = this.view.lineCount + 1,
  ): SpanSearch {
    const huge = this.hugeLines
      .filter(({ line }) => line >= fromLine && line < toLine)
      .map(({ span }) => span);
    const starts = [this.startOf(fromLine), ...huge.map(({ end }) => end + 1)];
    const spans = starts.map((start, at) => ({ start, end: huge[at]?.start ?? this.startOf(toLine) }));
    return { expression: this.query.expression, args: this.withInversion(args), spans };
  }

  private startOf(line: number): number {
    return line > this.view.lineCount ? this.view.source.size : this.view.span(line).start;
  }

  /** Turns rising positions among the lines that are not huge into line numbers. */
  private renumberer(): (position: number) => number {
    let skipped = 0;
    return (position) => {
      const line = position + this.query.fromLine - 1;
      while (skipped < this.hugeLines.length && (this.hugeLines[skipped] as HugeLine).line <= line + skipped)
        skipped++;
      return line + skipped;
    };
  }
}

export function maxCountArgs(maxLines: number): string[] {
  return Number.isFinite(maxLines) ? [`--max-count=${maxLines}`] : [];
}
