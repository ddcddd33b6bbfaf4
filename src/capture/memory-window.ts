import { countNewlines } from '../text/line-index.js';
import type { UnsavedMiddle } from '../text/view.js';
import { View } from '../text/view.js';

export const WINDOW_BYTES = 1024 * 1024;
const CUT = '[…]';

/** The first and the last bytes of a stream, in bounded memory. */
export class MemoryWindow {
  size = 0;
  private readonly headBuffer: Buffer;
  // Untouched pages cost nothing, so small outputs do not pay for either buffer.
  private readonly ring = Buffer.allocUnsafeSlow(WINDOW_BYTES);

  constructor(headBytes: number) {
    this.headBuffer = Buffer.allocUnsafeSlow(Math.max(WINDOW_BYTES, headBytes));
  }

  /** The whole stream, as long as it is no longer than the head. */
  get head(): Buffer {
    return this.headBuffer.subarray(0, this.size);
  }

  push(chunk: Buffer): void {
    const inHead = this.size < this.headBuffer.length ? chunk.copy(this.headBuffer, this.size) : 0;
    this.size += chunk.length;
    for (let from = Math.max(inHead, chunk.length - WINDOW_BYTES); from < chunk.length; ) {
      from += chunk.copy(this.ring, (this.size - chunk.length + from) % WINDOW_BYTES, from);
    }
  }

  /** The last bytes of the stream, at most `WINDOW_BYTES` of them. */
  tail(bytes: number): Buffer {
    const start = Math.max(0, this.size - Math.min(bytes, WINDOW_BYTES));
    const pieces = [this.head.subarray(start)];
    for (let at = Math.max(start, this.headBuffer.length); at < this.size; ) {
      const piece = this.ring.subarray(at % WINDOW_BYTES, (at % WINDOW_BYTES) + this.size - at);
      pieces.push(piece);
      at += piece.length;
    }
    return Buffer.concat(pieces);
  }

  /** All that memory holds, for an output without a file. `newlines` is the whole stream's count. */
  view(newlines: number): { view: View; unsavedMiddle?: UnsavedMiddle } {
    const { head } = this;
    const tail = this.tail(this.size - head.length);
    if (head.length + tail.length === this.size) return { view: View.of(Buffer.concat([head, tail])) };
    const headNewlines = countNewlines(head);
    const lostNewlines = newlines - headNewlines - countNewlines(tail);
    const joined = Buffer.concat([head, Buffer.from(lostNewlines > 0 ? `${CUT}\n${CUT}` : CUT), tail]);
    const lines = Math.max(0, lostNewlines - 1);
    return {
      view: View.of(joined),
      unsavedMiddle: { afterLine: headNewlines + 1, lines, bytes: this.size - joined.length },
    };
  }
}
