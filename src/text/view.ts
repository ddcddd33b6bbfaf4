// An output's bytes as text: numbered lines, cleaned of what only a terminal needs, and their shapes.
import { indexLines, type LineIndex } from './line-index.js';
import { LinePlaces } from './line-places.js';
import { type ShownLine, type Span, showLine } from './long-line.js';
import { type ByteSource, bufferSource, unmasked } from './source.js';

export type TextFilter = (text: string) => string;

/** An output as numbered, cleaned lines. Lines end at LF and count from 1; any of them is quick to reach. */
export class View {
  readonly source: ByteSource;
  readonly index: LineIndex;
  readonly lineCount: number;
  /** What text passes before it is shown. `text` and `shown` apply it; apply it to anything else that is quoted. */
  readonly outgoing: TextFilter;
  private readonly places: LinePlaces;

  constructor(
    source: ByteSource,
    index: LineIndex = indexLines(unmasked(source)),
    outgoing: TextFilter = (text) => text,
    places = new LinePlaces(unmasked(source), index),
  ) {
    this.outgoing = outgoing;
    this.source = source;
    this.index = index;
    this.places = places;
    this.lineCount = places.lineCount;
  }

  static of(text: Buffer | string): View {
    return new View(bufferSource(typeof text === 'string' ? Buffer.from(text) : text));
  }

  /** The same lines, read through a source that masks this one. */
  over(masked: ByteSource): View {
    return new View(masked, this.index, this.outgoing, this.places);
  }

  through(outgoing: TextFilter): View {
    return new View(this.source, this.index, outgoing, this.places);
  }

  /** The line's bytes, without its LF. */
  span(line: number): Span {
    return { start: line === 1 ? 0 : this.places.lineEnd(line - 1) + 1, end: this.places.lineEnd(line) };
  }

  /** The cleaned line, shortened to its two ends if it is longer than about `maxBytes`. */
  text(line: number, maxBytes: number): string {
    return this.shown(line, maxBytes).text;
  }

  shown(line: number, maxBytes: number): ShownLine {
    const { text, omitted } = showLine(this.source, this.span(line), maxBytes);
    return { text: this.outgoing(text), omitted };
  }

  /** The number of the line that holds a byte. */
  lineAt(offset: number): number {
    return this.places.lineAt(offset);
  }
}

/** Lines that memory did not hold. In the view, the line after `afterLine` follows at once. */
export interface UnsavedMiddle {
  afterLine: number;
  lines: number;
  bytes: number;
}
