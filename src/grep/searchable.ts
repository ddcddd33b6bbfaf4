import { isUtf8 } from 'node:buffer';
import { Cleaner } from '../view/clean.js';
import { INDEX_STRIDE_BYTES } from '../view/line-index.js';
import { type Span, WHOLE_LINE_BYTES } from '../view/long-line.js';
import { isPlain } from '../view/plain.js';
import { type BlockSizes, type ByteSource, lineBlocks } from '../view/source.js';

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
      if (bytes.at(-1) !== NEWLINE[0]) yield NEWLINE;
    }
  }

  /** Each piece as one line. */
  *pieces(pieces: Span[], onText?: (text: Buffer) => void): Generator<Buffer> {
    for (const piece of pieces) {
      const text = this.piece(piece);
      onText?.(text);
      yield text;
      yield NEWLINE;
    }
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

/** Whether a run of whole lines, none of them huge, needs no cleaning. */
export function isPlainSpan(source: ByteSource, { start, end }: Span): boolean {
  for (const { bytes } of lineBlocks(source, start, end, BLOCK_SIZES)) if (!isPlain(bytes)) return false;
  return true;
}
