import { stableText } from '../text/stable-text.js';

const VALUE_WORDS = /\b(?:expected|actual|received)\b/i;
const MEMO_BITS = 17;

/** Hashes the stable text of lines. Finding that text is slow and most lines come again, so it remembers. */
export class StableHashes {
  first = 0;
  second = 0;
  /** For each slot: a line's two hashes, then those of its stable text. */
  private readonly memo = new Int32Array(4 << MEMO_BITS);

  /** Sets `first` and `second`. False if nothing in the line is stable. */
  read(line: string): boolean {
    const { memo } = this;
    this.hash(line);
    const at = 4 * (this.first >>> (32 - MEMO_BITS));
    if (memo[at] === this.first && memo[at + 1] === this.second) {
      this.first = memo[at + 2] as number;
      this.second = memo[at + 3] as number;
    } else {
      memo[at] = this.first;
      memo[at + 1] = this.second;
      this.hash(stableText(line, VALUE_WORDS.test(line)));
      memo[at + 2] = this.first;
      memo[at + 3] = this.second;
    }
    return (this.first | this.second) !== 0;
  }

  /** Both are 0 for empty text. */
  private hash(text: string): void {
    let first = text.length;
    let second = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      first = Math.imul(first ^ code, 0x01000193);
      second = (Math.imul(second, 0x9e3779b1) + code) | 0;
    }
    this.first = Math.imul(first ^ (first >>> 15), 0x85ebca6b);
    this.second = second;
  }
}
