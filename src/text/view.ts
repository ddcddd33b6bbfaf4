// An output's bytes as text: numbered lines, cleaned of what only a terminal needs, and their shapes.
import { countNewlines, INDEX_STRIDE_BYTES, indexLines, type LineIndex } from './line-index.js';
import { type ShownLine, type Span, showLine } from './long-line.js';
import { type ByteSource, bufferSource, LF, readBytes, unmasked } from './source.js';

const CACHED_STRIDES = 32;

export type TextFilter = (text: string) => string;

/** An output as numbered, cleaned lines. Lines end at LF and count from 1; any of them is quick to reach. */
export class View {
  readonly source: ByteSource;
  readonly index: LineIndex;
  readonly lineCount: number;
  /** What text passes before it is shown. `text` and `shown` apply it; apply it to anything else that is quoted. */
  readonly outgoing: TextFilter;
  /** The newlines before each stride, then the total. */
  private readonly newlinesBefore = [0];
  private readonly newlineOffsets = new Map<number, Uint32Array>();
  private strideBuffer: Buffer | undefined;

  constructor(
    source: ByteSource,
    index: LineIndex = indexLines(unmasked(source)),
    outgoing: TextFilter = (text) => text,
  ) {
    this.outgoing = outgoing;
    this.source = source;
    this.index = index;
    let newlines = 0;
    for (const count of index) {
      newlines += count;
      this.newlinesBefore.push(newlines);
    }
    const endsMidLine =
      source.size > 0 && readBytes(unmasked(source), source.size - 1, source.size)[0] !== LF;
    this.lineCount = newlines + (endsMidLine ? 1 : 0);
  }

  static of(text: Buffer | string): View {
    return new View(bufferSource(typeof text === 'string' ? Buffer.from(text) : text));
  }

  through(outgoing: TextFilter): View {
    return new View(this.source, this.index, outgoing);
  }

  /** The line's bytes, without its LF. */
  span(line: number): Span {
    return { start: line === 1 ? 0 : this.lineEnd(line - 1) + 1, end: this.lineEnd(line) };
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
    const stride = Math.floor(offset / INDEX_STRIDE_BYTES);
    const before = this.readStride(stride).subarray(0, offset - stride * INDEX_STRIDE_BYTES);
    return (this.newlinesBefore[stride] ?? 0) + countNewlines(before) + 1;
  }

  private lineEnd(line: number): number {
    let low = 0;
    for (let high = this.index.length; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if ((this.newlinesBefore[middle] as number) < line) low = middle;
      else high = middle - 1;
    }
    if (low === this.index.length) return this.source.size;
    const offset = this.newlinesIn(low)[line - 1 - (this.newlinesBefore[low] as number)] ?? 0;
    return low * INDEX_STRIDE_BYTES + offset;
  }

  private newlinesIn(stride: number): Uint32Array {
    const cached = this.newlineOffsets.get(stride);
    if (cached) return cached;
    const offsets = new Uint32Array(this.index[stride] ?? 0);
    // A string's indexOf is built in; a Buffer's crosses into C++ on every call.
    const text = this.readStride(stride).toString('latin1');
    for (let found = 0, at = -1; found < offsets.length; found++) {
      at = text.indexOf('\n', at + 1);
      if (at < 0) break;
      offsets[found] = at;
    }
    if (this.newlineOffsets.size >= CACHED_STRIDES) this.newlineOffsets.clear();
    this.newlineOffsets.set(stride, offsets);
    return offsets;
  }

  private readStride(stride: number): Buffer {
    this.strideBuffer ??= Buffer.allocUnsafe(Math.min(INDEX_STRIDE_BYTES, this.source.size));
    return this.strideBuffer.subarray(
      0,
      unmasked(this.source).readInto(this.strideBuffer, stride * INDEX_STRIDE_BYTES),
    );
  }
}

/** Lines that memory did not hold. In the view, the line after `afterLine` follows at once. */
export interface UnsavedMiddle {
  afterLine: number;
  lines: number;
  bytes: number;
}
