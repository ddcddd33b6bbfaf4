// Searching a saved output. ripgrep does the matching, on the same cleaned text that every reply shows.
import { bestEffort } from '../errors.js';
import { openForReading, withFile } from '../store/private-files.js';
import type { StoredOutput } from '../store/stored-output.js';
import { lastFrame, type Span } from '../text/long-line.js';
import type { View } from '../text/view.js';
import { findHugeLines, type HugeLine, matchingPieces, type Piece, wholePiece } from './huge-lines.js';
import { LINE_NUMBER_ARGS, Ripgrep } from './ripgrep.js';
import { isPlainSource, SearchableText } from './searchable.js';

export interface Query {
  expression: string;
  invert: boolean;
  fromLine: number;
}

/** Below this, piping the text to ripgrep costs next to nothing. */
const DIRECT_MIN_BYTES = 4 * 1024 * 1024;
/** A file that starts with this much plain text is probably plain throughout. */
const SAMPLE_BYTES = 1024 * 1024;

/** Finds the lines of an output's cleaned view that a query selects. */
export class Search {
  readonly view: View;
  readonly query: Query;
  private readonly hugeLines: HugeLine[];
  private hugeMatches: Promise<Piece[]> | undefined;
  /** A big, finished file with no huge line, which ripgrep reads much faster by itself than from a pipe. */
  private plainFile: { path: string; isCertain: boolean } | undefined;

  constructor({ view, record, saved }: StoredOutput, query: Query) {
    this.view = view;
    this.query = query;
    this.hugeLines = findHugeLines(view, query.fromLine);
    const isWholeFile = query.fromLine === 1 && this.hugeLines.length === 0 && record.state !== 'running';
    if (isWholeFile && view.source.size >= DIRECT_MIN_BYTES && isPlainSource(view.source, SAMPLE_BYTES))
      this.plainFile = { path: saved.path, isCertain: false };
  }

  async count(maxLines: number): Promise<number> {
    const [count = 0] = await this.numbers(['--count', ...maxCountArgs(maxLines)]);
    return Math.min(maxLines, count + (await this.selectedHugeLines()).length);
  }

  async firstLines(maxLines: number): Promise<number[]> {
    const positions = await this.numbers([...LINE_NUMBER_ARGS, ...maxCountArgs(maxLines)]);
    const lines = [...positions.map(this.renumberer()), ...(await this.selectedHugeLines())];
    return lines.sort((a, b) => a - b).slice(0, maxLines);
  }

  /** Calls `visit` with what ripgrep prints for each selected line that is not huge. */
  async scan(args: string[], visit: (line: number, text: string) => void): Promise<void> {
    const renumber = this.renumberer();
    for await (const rows of this.stream(['--line-number', ...args]).rows())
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

  private async numbers(args: string[]): Promise<number[]> {
    const { plainFile, query } = this;
    // A sweep may have taken the name since, but the open view still has every byte.
    const fd = plainFile && bestEffort(() => openForReading(plainFile.path));
    if (!plainFile || fd === undefined) return this.stream(args).numbers();
    // ripgrep starts at once, and meanwhile the file is checked for anything to clean.
    const search = withFile(fd, () => new Ripgrep(query.expression, this.withInversion(args), fd));
    plainFile.isCertain ||= isPlainSource(this.view.source) && !this.view.source.masking?.hasMasked;
    if (plainFile.isCertain) return search.numbers();
    this.plainFile = undefined;
    await search.stop();
    return this.stream(args).numbers();
  }

  private stream(args: string[]): Ripgrep {
    return new Ripgrep(this.query.expression, this.withInversion(args), this.ordinaryLines());
  }

  private withInversion(args: string[]): string[] {
    return this.query.invert ? [...args, '--invert-match'] : args;
  }

  private *ordinaryLines(): Generator<Buffer> {
    const { view, query } = this;
    const text = new SearchableText(view.source);
    const end: Span = { start: view.source.size, end: view.source.size };
    let start = query.fromLine > view.lineCount ? end.start : view.span(query.fromLine).start;
    for (const skipped of [...this.hugeLines.map(({ span }) => span), end]) {
      yield* text.lines({ start, end: skipped.start });
      start = skipped.end + 1;
    }
  }

  /** Turns rising positions among `ordinaryLines` into line numbers. */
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
