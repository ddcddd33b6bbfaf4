import { CR } from '../clean.js';
import { colourEnd, ESC, escapeEnd, returnsToLineStart } from '../escapes.js';
import { CursorMoves } from '../redraws.js';
import { skipRunnerPrefix } from '../runner-prefix.js';
import { LF } from '../source.js';

/** Only the start of a long line decides its shape. */
export const MAX_SHAPED_BYTES = 2048;
const MAX_WORDS = 96;

const CONTROL = 0;
const LETTER = 1;
const DIGIT = 2;
const IN_WORD = 4;
const IN_NAME = 8;
const IN_PATH = 16;
/** Shifted by one, it is `IN_PATH`: after a slash, more characters belong to a name. */
const SLASH = IN_PATH << 1;
/** After letters or digits, it makes a name of them: `cart_7`, `12ms`, `a/b`. */
const JOINS = 64;
const MARK = 128;
const BLANK = 256;
const DOT = 512;

const CLASSES = new Uint16Array(256).fill(MARK | IN_PATH, 0x21, 0x7f).fill(LETTER | IN_WORD | IN_PATH, 0x80);
CLASSES.fill(DIGIT | IN_NAME | IN_PATH | JOINS, 0x30, 0x3a);
for (const a of [0x41, 0x61]) CLASSES.fill(LETTER | IN_WORD | IN_NAME | IN_PATH | JOINS, a, a + 26);
for (const [characters, flags] of [
  ['"\'`,;()[]{}<>|', MARK],
  [' \t', BLANK],
  ['.', DOT | MARK | IN_NAME | IN_PATH],
  [':@+', MARK | IN_NAME | IN_PATH],
  ['-', MARK | IN_WORD | IN_NAME | IN_PATH],
  ['_', IN_NAME | IN_PATH | JOINS],
  ['/\\', SLASH | IN_NAME | IN_PATH | JOINS],
] as const)
  for (const character of characters) CLASSES[character.charCodeAt(0)] = flags;

const SPACE = 0x20;
/** The value of every name and path. */
const ANY_NAME = 0;
/** A longer number is an id, a size or a time, and never a status. */
const MAX_VALUE_DIGITS = 4;

export const mix = (hash: number, value: number): number =>
  Math.imul(hash ^ value, 0x01000193) ^ (hash >>> 15);

/**
 * One raw line at a time, as numbers. `GET /a/b 200 (3ms)` has the values `GET`, any name, `200` and any name, and
 * the layout "word, other, other, `(`, other, `)`". Colours and padding count for nothing.
 */
export class Words {
  readonly values = new Int32Array(MAX_WORDS);
  readonly cursor = new CursorMoves();
  count = 0;
  /** 0 for a blank line. */
  layout = 0;
  /** Stands for the first word. */
  opening = 0;
  isIndented = false;

  /** Reads the line at `start`, which must end in LF, and returns the offset of that LF. */
  read(bytes: Buffer, start: number): number {
    const stop = start + MAX_SHAPED_BYTES;
    let at = skipRunnerPrefix(bytes, start);
    this.restart();
    for (;;) {
      at = this.readText(bytes, at, stop);
      if (bytes[at] === LF) return at;
      if (this.count === MAX_WORDS || at >= stop) return bytes.indexOf(LF, at);
      const afterColour = colourEnd(bytes, at);
      at = afterColour > at ? afterColour : this.readControl(bytes, at);
    }
  }

  private restart(): void {
    this.count = this.layout = this.opening = 0;
    this.isIndented = false;
  }

  // Stops at a control byte. It stands apart, with no rare branch, so that V8 optimises it once and for good.
  private readText(bytes: Buffer, start: number, stop: number): number {
    const { values } = this;
    let { count, layout, opening } = this;
    let at = start;
    let byte = bytes[at] as number;
    let kind = CLASSES[byte] as number;
    const isIndented = layout === 0 && kind === BLANK;
    while (kind !== CONTROL && count < MAX_WORDS && at < stop) {
      if (kind & (BLANK | MARK)) {
        // A rule or a row of dots is one mark, however long.
        if (kind !== BLANK) layout = mix(layout, byte);
        const mark = byte;
        do byte = bytes[++at] as number;
        while (byte === mark);
        kind = CLASSES[byte] as number;
        continue;
      }
      const goesOn = kind & LETTER ? IN_WORD : DIGIT;
      const wordStart = at;
      let value = 0;
      let last = 0;
      while (kind & goesOn) {
        value = (Math.imul(value, 131) + byte) | 0;
        last = byte;
        byte = bytes[++at] as number;
        kind = CLASSES[byte] as number;
      }
      // `a.txt` and `10:30` are names, but not `done.` or `api:test`. Chinese has no space before a number.
      const mayJoin = kind & (goesOn === DIGIT ? IN_NAME : DOT);
      const next = CLASSES[bytes[at + (mayJoin === 0 ? 0 : 1)] as number] as number;
      if ((kind | next) & JOINS && last < 0x80) {
        let inName = IN_NAME;
        do {
          inName |= (kind & SLASH) >> 1;
          byte = bytes[++at] as number;
          kind = CLASSES[byte] as number;
        } while (kind & inName);
        values[count++] = ANY_NAME;
        layout = mix(layout, DIGIT);
      } else {
        if (opening === 0 && goesOn === IN_WORD) opening = value;
        values[count++] = at - wordStart > MAX_VALUE_DIGITS && goesOn === DIGIT ? ANY_NAME : value;
        layout = mix(layout, goesOn);
      }
    }
    this.count = count;
    this.layout = layout;
    this.opening = opening;
    this.isIndented = isIndented || this.isIndented;
    return at;
  }

  /** Takes in a control byte or an escape sequence, and returns the offset after it. */
  private readControl(bytes: Buffer, at: number): number {
    const end = bytes[at] === ESC ? Math.max(at + 1, escapeEnd(bytes, at)) : at + 1;
    if (bytes[at] === ESC) this.cursor.note(bytes, at, end);
    if ((bytes[at] === CR || returnsToLineStart(bytes, at, end)) && hasTextAt(bytes, end)) this.restart();
    return end;
  }
}

function hasTextAt(bytes: Buffer, start: number): boolean {
  let at = start;
  for (let skipped = 0; bytes[at] === ESC && skipped < 8; skipped++)
    at = Math.max(at + 1, escapeEnd(bytes, at));
  return (bytes[at] as number) >= SPACE;
}
