// Colours can stand inside a secret, as when `grep --color` highlights a part of it: `ESC[01;31m ESC[K`.
import { ESC } from '../../text/escapes.js';

const COLOUR = /\x1b\[[0-?]{0,40}[mK]/g;
const MAX_PARAMETER_BYTES = 40;

/** Text without its colours, and the way back: where in `coloured` a character of `text` was. */
export function withoutColours(coloured: string): { text: string; offsetOf(index: number): number } {
  const shifts: { from: number; by: number }[] = [];
  let removed = 0;
  const text = coloured.replace(COLOUR, (colour, at: number) => {
    shifts.push({ from: at - removed, by: removed + colour.length });
    removed += colour.length;
    return '';
  });
  const offsetOf = (index: number) => {
    let low = 0;
    for (let high = shifts.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((shifts[middle]?.from as number) <= index) low = middle + 1;
      else high = middle;
    }
    return index + (shifts[low - 1]?.by ?? 0);
  };
  return { text, offsetOf };
}

const OPENER = 0x5b;
const isParameter = (byte = 0) => (byte & 0xf0) === 0x30;
const isFinal = (byte = 0) => byte === 0x6d || byte === 0x4b;

/** Steps over the colours that start at `start`. */
export function afterColours(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes[at] === ESC && bytes[at + 1] === OPENER) {
    let final = at + 2;
    while (final < at + 2 + MAX_PARAMETER_BYTES && isParameter(bytes[final])) final++;
    if (!isFinal(bytes[final])) break;
    at = final + 1;
  }
  return at;
}

/** Steps back over the colours that end at `end`. */
export function beforeColours(bytes: Buffer, end: number): number {
  let at = end;
  while (isFinal(bytes[at - 1])) {
    let opener = at - 2;
    while (opener > at - 2 - MAX_PARAMETER_BYTES && isParameter(bytes[opener])) opener--;
    if (bytes[opener] !== OPENER || bytes[opener - 1] !== ESC) break;
    at = opener - 1;
  }
  return at;
}
