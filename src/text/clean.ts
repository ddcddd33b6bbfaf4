import { colourEnd, ESC, erasesLine, escapeEnd, returnsToLineStart } from './escapes.js';
import { BOM_BYTES, CARET_ESCAPE, dropCaretColours, skipRunnerPrefix } from './runner-prefix.js';
import { LF } from './source.js';

const BACKSPACE = 0x08;
export const TAB = 0x09;
export const CR = 0x0d;
export const C1_LEAD = 0xc2;
export const DELETE = 0x7f;

/** A control byte becomes two characters, and nothing grows more. */
const MAX_CLEAN_GROWTH = 2;

/**
 * Writes the cleaned view of whole lines to `clean` and returns its length. Escape sequences and a CI
 * runner's timestamps go, a redrawn line keeps its last frame, control bytes become visible, every LF stays.
 */
function cleanInto(raw: Buffer, clean: Buffer): number {
  const rawWords = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const cleanWords = new DataView(clean.buffer, clean.byteOffset, clean.length);
  const rawLength = raw.length;
  let from = skipRunnerPrefix(raw, 0);
  let to = 0;
  let lineStart = 0;
  let tabs = 0;
  // After a carriage return the old frame stands until something overwrites or erases it.
  let returned = false;
  let isRunnersLine = from > BOM_BYTES;
  const hasCarets = raw.includes(CARET_ESCAPE);

  while (from < rawLength) {
    if (!returned) {
      from = copyPlainText(raw, rawWords, from, cleanWords, to);
      to = copiedTo;
      if (from === rawLength) break;
    }
    const byte = raw[from++] as number;
    if (byte === LF) {
      if (hasCarets && isRunnersLine) to = dropCaretColours(clean, lineStart, to);
      clean[to++] = LF;
      lineStart = to;
      tabs = 0;
      returned = false;
      const afterPrefix = skipRunnerPrefix(raw, from);
      isRunnersLine = afterPrefix > from + BOM_BYTES;
      from = afterPrefix;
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
        // `gh run view --log` puts the job and the step before the timestamp. No redraw erases them.
        const afterPrefix = ++tabs === 2 ? skipRunnerPrefix(raw, from) : from;
        if (afterPrefix > from + BOM_BYTES) {
          lineStart = to;
          isRunnersLine = true;
        }
        from = afterPrefix;
      } else if (byte < 0x20 || byte === DELETE) {
        clean[to++] = 0x5e;
        clean[to++] = byte ^ 0x40;
      } else if (byte >= 0x80 && byte < 0xa0 && to > lineStart && clean[to - 1] === C1_LEAD) {
        // Terminals obey the C1 controls too.
        to += clean.write(`\\x${byte.toString(16)}`, to - 1, 'latin1') - 1;
      } else {
        clean[to++] = byte;
        // Text in other scripts comes in runs, and no byte of one needs a second look until a C1 control's lead.
        if (byte > C1_LEAD)
          while (from < rawLength && (raw[from] as number) >= 0x80 && raw[from] !== C1_LEAD)
            clean[to++] = raw[from++] as number;
      }
    }
  }
  return hasCarets && isRunnersLine ? dropCaretColours(clean, lineStart, to) : to;
}

/** `copyPlainText`'s second result. */
let copiedTo = 0;

/**
 * Copies printable ASCII eight bytes at a time, stepping over colours, and returns where it stopped. It stands apart
 * because V8 optimises it at once and for good, while each rare byte sends its caller back to be compiled again.
 */
function copyPlainText(
  raw: Buffer,
  rawWords: DataView,
  start: number,
  cleanWords: DataView,
  cleanStart: number,
): number {
  const lastStart = raw.length - 8;
  let from = start;
  let to = cleanStart;
  while (from < lastStart) {
    const low = rawWords.getInt32(from, true);
    const high = rawWords.getInt32(from + 4, true);
    cleanWords.setInt32(to, low, true);
    cleanWords.setInt32(to + 4, high, true);
    const lowFlags = flagSpecialBytes(low);
    const highFlags = flagSpecialBytes(high);
    if ((lowFlags | highFlags) === 0) {
      from = (from + 8) | 0;
      to = (to + 8) | 0;
      continue;
    }
    const plainBytes = lowFlags !== 0 ? firstFlagged(lowFlags) : 4 + firstFlagged(highFlags);
    from = (from + plainBytes) | 0;
    to = (to + plainBytes) | 0;
    const afterColour = colourEnd(raw, from);
    if (afterColour === from) break;
    from = afterColour;
  }
  copiedTo = to;
  return from;
}

/** Sets the high bit of the first byte that is not printable ASCII, and of none before it. */
const flagSpecialBytes = (word: number): number =>
  ((word - 0x20202020) | (word + 0x01010101) | word) & 0x80808080;

const firstFlagged = (flags: number): number => (31 - Math.clz32(flags & -flags)) >>> 3;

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

  /** The result starts with `prefix`, and is valid only until the next call. */
  clean(raw: Buffer, prefix?: Buffer): Buffer {
    const start = prefix?.length ?? 0;
    const needed = start + raw.length * MAX_CLEAN_GROWTH;
    if (this.buffer.length < needed) this.buffer = Buffer.allocUnsafeSlow(needed * 2);
    prefix?.copy(this.buffer);
    return this.buffer.subarray(0, start + cleanInto(raw, this.buffer.subarray(start)));
  }
}

/** The cleaned view of a little text, always valid Unicode. */
export function cleanText(text: Buffer | string): string {
  const raw = typeof text === 'string' ? Buffer.from(text) : text;
  const clean = Buffer.allocUnsafe(raw.length * MAX_CLEAN_GROWTH);
  return clean.toString('utf8', 0, cleanInto(raw, clean));
}
