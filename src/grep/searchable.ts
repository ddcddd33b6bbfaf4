import { isUtf8 } from 'node:buffer';
import { Cleaner } from '../text/clean.js';
import { INDEX_STRIDE_BYTES } from '../text/line-index.js';
import { type Span, WHOLE_LINE_BYTES } from '../text/long-line.js';
import { isPlain } from '../text/plain.js';
import { type BlockSizes, type ByteSource, LF, lineBlocks } from '../text/source.js';

// A block that fits the socket to ripgrep is written at once, so the next is cleaned while it is searched.
const BLOCK_SIZES: BlockSizes = {
  usualBytes: 96 * 1024,
  maxBytes: WHOLE_LINE_BYTES + 2 * INDEX_STRIDE_BYTES,
};
const NEWLINE = Buffer.from('\n');

/** Gives ripgrep the view's own text. Each result is valid only until the next call. */
export class SearchableText {
  private readonly cleaner = new Cleaner();
  private readonly source: ByteSource;
  private pieceBuffer: Buffer | undefined;

  constructor(source: ByteSource) {
    this.source = source;
  }

  /** A run of whole lines, none of them huge. */
  *lines({ start, end }: Span): Generator<Buffer> {
    for (const { bytes } of lineBlocks(this.source, start, end, BLOCK_SIZES)) {
      const text = this.clean(bytes);
      yield text;
      // A last line of nothing but escape sequences is still a line.
      if (bytes.at(-1) !== LF) yield NEWLINE;
    }
  }

  /** Each piece as one line. */
  *pieces(pieces: Span[], onText?: (text: Buffer) => void): Generator<Buffer> {
    // Short lines are sent together, since each write waits for a turn of the event loop.
    const batch = Buffer.allocUnsafeSlow(BLOCK_SIZES.usualBytes);
    let filled = 0;
    for (const piece of pieces) {
      const text = this.piece(piece);
      onText?.(text);
      if (filled + text.length < batch.length) {
        filled += text.copy(batch, filled);
      } else {
        yield batch.subarray(0, filled);
        yield text;
        filled = 0;
      }
      batch[filled++] = LF;
    }
    yield batch.subarray(0, filled);
  }

  piece({ start, end }: Span): Buffer {
    this.pieceBuffer ??= Buffer.allocUnsafeSlow(BLOCK_SIZES.maxBytes);
    const target = this.pieceBuffer.subarray(0, Math.max(0, end - start));
    return this.clean(target.subarray(0, this.source.readInto(target, start)));
  }

  private clean(raw: Buffer): Buffer {
    if (isPlain(raw)) return raw;
    const cleaned = this.cleaner.clean(raw);
    return isUtf8(cleaned) ? cleaned : Buffer.from(cleaned.toString());
  }
}

/** Whether an output without huge lines needs no cleaning, as far as about `sampleBytes`. */
export function isPlainSource(source: ByteSource, sampleBytes = source.size): boolean {
  for (const { bytes, offset } of lineBlocks(source, 0, source.size, BLOCK_SIZES)) {
    if (offset > sampleBytes) break;
    if (!isPlain(bytes)) return false;
  }
  return true;
}
