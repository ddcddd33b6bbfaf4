import { type ByteSource, LF, lineBlocks } from './source.js';

/** Stored sidecars hold indexes of this stride, so it is part of the store's format. */
export const INDEX_STRIDE_BYTES = 128 * 1024;

/** The number of LF bytes in each stride of an output. */
export type LineIndex = readonly number[];

/** Builds a line index from chunks of any size. */
export class LineCounter {
  readonly index: number[] = [];
  bytes = 0;
  newlines = 0;
  private endsInNewline = true;

  get lineCount(): number {
    return this.newlines + (this.endsInNewline ? 0 : 1);
  }

  push(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const stride = Math.floor(this.bytes / INDEX_STRIDE_BYTES);
      const end = Math.min(chunk.length, start + (stride + 1) * INDEX_STRIDE_BYTES - this.bytes);
      const count = countNewlines(chunk, start, end);
      this.index[stride] = (this.index[stride] ?? 0) + count;
      this.newlines += count;
      this.bytes += end - start;
      this.endsInNewline = chunk[end - 1] === LF;
      start = end;
    }
  }
}

/** Indexes a source. `known` holds its leading whole strides, if they were counted before. */
export function indexLines(source: ByteSource, known: LineIndex = []): LineIndex {
  const counter = new LineCounter();
  for (const { bytes } of lineBlocks(source, known.length * INDEX_STRIDE_BYTES)) counter.push(bytes);
  return [...known, ...counter.index];
}

export function countNewlines(bytes: Buffer, start = 0, end = bytes.length): number {
  const alignedStart = Math.min(end, start + (-(bytes.byteOffset + start) & 3));
  const wordCount = ((end - alignedStart) >>> 4) << 2;
  let count = 0;
  for (let at = start; at < alignedStart; at++) if (bytes[at] === LF) count++;
  for (let at = alignedStart + wordCount * 4; at < end; at++) if (bytes[at] === LF) count++;
  if (wordCount === 0) return count;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + alignedStart, wordCount);
  for (let at = 0; at < wordCount; at += LANE_WORDS)
    count += countInWords(words, at, Math.min(wordCount, at + LANE_WORDS));
  return count;
}

/** Each byte of `lanes` is a counter, which this many words cannot overflow. */
const LANE_WORDS = 252;

// Four bytes per operation and no branch, so the cost does not depend on the length of the lines.
function countInWords(words: Int32Array, start: number, end: number): number {
  let lanes = 0;
  for (let at = start; at < end; at = (at + 4) | 0) {
    lanes =
      (lanes +
        flagOtherBytes(words[at] as number) +
        flagOtherBytes(words[at + 1] as number) +
        flagOtherBytes(words[at + 2] as number) +
        flagOtherBytes(words[at + 3] as number)) |
      0;
  }
  return (end - start) * 4 - (lanes & 255) - ((lanes >>> 8) & 255) - ((lanes >>> 16) & 255) - (lanes >>> 24);
}

/** Sets the low bit of each byte that is not LF. */
const flagOtherBytes = (word: number): number =>
  (((((word & 0x7f7f7f7f) ^ 0x0a0a0a0a) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101;
