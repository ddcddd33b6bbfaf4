import { countNewlines, INDEX_STRIDE_BYTES, type LineIndex } from './line-index.js';
import { type ByteSource, LF, readBytes } from './source.js';

/** Formats go through their lines several times, so the offsets of all that they may read are kept: 4 MB. */
const CACHED_NEWLINES = 1024 * 1024;
/** Larger strings would go where the garbage collector seldom looks. */
const DECODED_BYTES = 32 * 1024;

/** Turns line numbers into offsets and back, reading only the stride of the output that it must. */
export class LinePlaces {
  readonly lineCount: number;
  private readonly source: ByteSource;
  private readonly index: LineIndex;
  /** The newlines before each stride, then the total. */
  private readonly newlinesBefore = [0];
  private readonly newlineOffsets = new Map<number, Uint32Array>();
  private cachedNewlines = 0;
  private strideBuffer: Buffer | undefined;

  constructor(source: ByteSource, index: LineIndex) {
    this.source = source;
    this.index = index;
    let newlines = 0;
    for (const count of index) {
      newlines += count;
      this.newlinesBefore.push(newlines);
    }
    const endsMidLine = source.size > 0 && readBytes(source, source.size - 1, source.size)[0] !== LF;
    this.lineCount = newlines + (endsMidLine ? 1 : 0);
  }

  /** The number of the line that holds a byte. */
  lineAt(offset: number): number {
    const stride = Math.floor(offset / INDEX_STRIDE_BYTES);
    const before = this.readStride(stride).subarray(0, offset - stride * INDEX_STRIDE_BYTES);
    return (this.newlinesBefore[stride] ?? 0) + countNewlines(before) + 1;
  }

  /** The offset of a line's LF, or of the output's end. */
  lineEnd(line: number): number {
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
    const bytes = this.readStride(stride);
    for (let start = 0, found = 0; start < bytes.length && found < offsets.length; start += DECODED_BYTES) {
      // A string's indexOf is built in; a Buffer's crosses into C++ on every call.
      const text = bytes.toString('latin1', start, start + DECODED_BYTES);
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1))
        offsets[found++] = start + at;
    }
    this.cachedNewlines += offsets.length;
    if (this.cachedNewlines > CACHED_NEWLINES) {
      this.newlineOffsets.clear();
      this.cachedNewlines = offsets.length;
    }
    this.newlineOffsets.set(stride, offsets);
    return offsets;
  }

  private readStride(stride: number): Buffer {
    this.strideBuffer ??= Buffer.allocUnsafe(Math.min(INDEX_STRIDE_BYTES, this.source.size));
    return this.strideBuffer.subarray(
      0,
      this.source.readInto(this.strideBuffer, stride * INDEX_STRIDE_BYTES),
    );
  }
}
