export const GRAM_BYTES = 4;

/**
 * Finds where any of some texts may be, ignoring case, by looking at only a few *grams*: runs of four bytes.
 * A text of 40 bytes has 37 grams in a row, so a look at every 37th byte cannot miss it.
 */
export class GramSieve {
  private readonly flags = new Uint8Array(1 << 16);

  add(gram: number): void {
    this.flags[hashOf(gram)] = 1;
  }

  /** Every `stride`th offset whose gram may have been added. */
  find(bytes: Buffer, stride: number): number[] {
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const last = bytes.length - GRAM_BYTES;
    const offsets: number[] = [];
    for (let at = 0; at <= last; at += stride) {
      at = skipUnflagged(words, this.flags, at, last - 4 * stride, stride);
      if (this.flags[hashOf(words.getInt32(at, true))]) offsets.push(at);
    }
    return offsets;
  }
}

function hashOf(gram: number): number {
  return Math.imul(gram | 0x20202020, 0x2c1b3c6d) >>> 16;
}

/** Four looks at a time. It stands apart so that V8 optimises it at once. */
function skipUnflagged(
  words: DataView,
  flags: Uint8Array,
  from: number,
  last: number,
  stride: number,
): number {
  let at = from;
  for (; at <= last; at = (at + 4 * stride) | 0) {
    const flagged =
      (flags[hashOf(words.getInt32(at, true))] as number) |
      (flags[hashOf(words.getInt32((at + stride) | 0, true))] as number) |
      (flags[hashOf(words.getInt32((at + 2 * stride) | 0, true))] as number) |
      (flags[hashOf(words.getInt32((at + 3 * stride) | 0, true))] as number);
    if (flagged !== 0) break;
  }
  return at;
}
