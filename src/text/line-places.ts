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
  private readonly newlinesBefore: Float64Array;
  private readonly newlineOffsets = new Map<number, Uint32Array>();
  private cachedNewlines = 0;
  private strideBuffer: Buffer | undefined;

  constructor(source: ByteSource, index: LineIndex) {
    this.source = source;
    this.index = index;
    this.newlinesBefore = runningTotals(index);
    const endsMidLine = source.size > 0 && readBytes(source, source.size - 1, source.size)[0] !== LF;
    this.lineCount = (this.newlinesBefore[index.length] as number) + (endsMidLine ? 1 : 0);
  }

  /** The number of the line that holds a byte. */
  lineAt(offset: number): number {
    const stride = Math.floor(offset / INDEX_STRIDE_BYTES);
    const within = offset - stride * INDEX_STRIDE_BYTES;
    const offsets = this.newlineOffsets.get(stride);
    const newlines = offsets
      ? countBelow(offsets, within)
      : countNewlines(this.readStride(stride).subarray(0, within));
    return (this.newlinesBefore[stride] ?? 0) + newlines + 1;
  }

  /** The offset of a line's LF, or of the output's end. */
  lineEnd(line: number): number {
    const stride = Math.max(0, countBelow(this.newlinesBefore, line) - 1);
    if (stride === this.index.length) return this.source.size;
    const offset = this.newlinesIn(stride)[line - 1 - (this.newlinesBefore[stride] as number)] ?? 0;
    return stride * INDEX_STRIDE_BYTES + offset;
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

function runningTotals(counts: LineIndex): Float64Array {
  const totals = new Float64Array(counts.length + 1);
  for (let at = 0, total = 0; at < counts.length; at++) {
    total += counts[at] as number;
    totals[at + 1] = total;
  }
  return totals;
}

function countBelow(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = ascending.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
