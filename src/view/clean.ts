import { ESC, erasesLine, escapeEnd, returnsToLineStart } from './escapes.js';
import { skipRunnerPrefix } from './runner-prefix.js';
import { LF } from './source.js';

const BACKSPACE = 0x08;
export const TAB = 0x09;
export const CR = 0x0d;
export const DELETE = 0x7f;

/** A control byte becomes two characters, and nothing grows more. */
export const MAX_CLEAN_GROWTH = 2;

/**
 * Writes the cleaned view of whole lines to `clean` and returns its length. Escape sequences and a CI
 * runner's timestamps go, a redrawn line keeps its last frame, control bytes become visible, every LF stays.
 */
export function cleanInto(raw: Buffer, clean: Buffer): number {
  const rawWords = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const cleanWords = new DataView(clean.buffer, clean.byteOffset, clean.length);
  const rawLength = raw.length;
  let from = skipRunnerPrefix(raw, 0);
  let to = 0;
  let lineStart = 0;
  let tabs = 0;
  // After a carriage return the old frame stands until something overwrites or erases it.
  let returned = false;

  while (from < rawLength) {
    if (!returned) {
      // Printable ASCII is copied four bytes at a time.
      for (; from + 4 < rawLength; from += 4, to += 4) {
        const word = rawWords.getInt32(from, true);
        cleanWords.setInt32(to, word, true);
        const special = ((word - 0x20202020) | (word + 0x01010101) | word) & 0x80808080;
        if (special === 0) continue;
        const plainBytes = (31 - Math.clz32(special & -special)) >>> 3;
        from += plainBytes;
        to += plainBytes;
        break;
      }
    }
    const byte = raw[from++] as number;
    if (byte === LF) {
      clean[to++] = LF;
      lineStart = to;
      tabs = 0;
      returned = false;
      from = skipRunnerPrefix(raw, from);
    } else if (byte === ESC) {
      const end = escapeEnd(raw, from - 1);
      if (returnsToLineStart(raw, from - 1, end)) returned = true;
      else if (returned && erasesLine(raw, from - 1, end)) to = lineStart;
      from = end;
    } else if (byte === CR) {
      returned = true;
    } else if (byte === BACKSPACE) {
      if (!returned) to = previousCharacter(clean, lineStart, to);
    } else {
      if (returned) to = lineStart;
      returned = false;
      if (byte === TAB) {
        clean[to++] = TAB;
        // `gh run view --log` puts the job and the step before the timestamp.
        const afterPrefix = ++tabs === 2 ? skipRunnerPrefix(raw, from) : from;
        if (afterPrefix > from + 3) to = lineStart;
        from = afterPrefix;
      } else if (byte < 0x20 || byte === DELETE) {
        clean[to++] = 0x5e;
        clean[to++] = byte ^ 0x40;
      } else if (byte >= 0x80 && byte < 0xa0 && to > lineStart && clean[to - 1] === 0xc2) {
        // Terminals obey the C1 controls too.
        to += clean.write(`\\x${byte.toString(16)}`, to - 1, 'latin1') - 1;
      } else {
        clean[to++] = byte;
      }
    }
  }
  return to;
}

function previousCharacter(clean: Buffer, lineStart: number, end: number): number {
  let at = Math.max(lineStart, end - 1);
  while (at > lineStart && isContinuationByte(clean[at])) at--;
  return at;
}

export function isContinuationByte(byte: number | undefined): boolean {
  return ((byte ?? 0) & 0xc0) === 0x80;
}

/** Cleans block after block into one reused buffer. */
export class Cleaner {
  private buffer = Buffer.alloc(0);

  /** The result is valid only until the next call. */
  clean(raw: Buffer): Buffer {
    const needed = raw.length * MAX_CLEAN_GROWTH;
    if (this.buffer.length < needed) this.buffer = Buffer.allocUnsafeSlow(needed * 2);
    return this.buffer.subarray(0, cleanInto(raw, this.buffer));
  }
}

/** The cleaned view of a little text, always valid Unicode. */
export function cleanText(text: Buffer | string): string {
  const raw = typeof text === 'string' ? Buffer.from(text) : text;
  const clean = Buffer.allocUnsafe(raw.length * MAX_CLEAN_GROWTH);
  return clean.toString('utf8', 0, cleanInto(raw, clean));
}
