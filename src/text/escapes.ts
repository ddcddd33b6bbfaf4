export const ESC = 0x1b;
const BEL = 0x07;
const CSI_OPENER = 0x5b;
const CONCEAL = 0x38;
export const MAX_STRING_BYTES = 4096;

/** The offset just after the escape sequence (ECMA-48) at `start`. A broken one ends where it breaks. */
export function escapeEnd(bytes: Buffer, start: number): number {
  const opener = bytes[start + 1] ?? 0;
  if (opener === CSI_OPENER) return skipToFinalByte(bytes, jenkinsNoteEnd(bytes, start) + 2, 0x40);
  // OSC, DCS, SOS, PM and APC carry a string.
  if (opener === 0x5d || opener === 0x50 || opener === 0x58 || opener === 0x5e || opener === 0x5f) {
    return stringEnd(bytes, start + 2);
  }
  return skipToFinalByte(bytes, start + 1, 0x30);
}

/** The offset after the colour sequence at `start`, or `start` if there is none: `escapeEnd`'s commonest case. */
export function colourEnd(bytes: Buffer, start: number): number {
  if (bytes[start] !== ESC || bytes[start + 1] !== CSI_OPENER || bytes[start + 2] === CONCEAL) return start;
  for (let at = start + 2; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === 0x6d) return at + 1;
    if ((byte & 0xf0) !== 0x30) break;
  }
  return start;
}

/** Jenkins hides its links in a log as `ESC[8mha:`, base64 and `ESC[0m`. Where that last starts, or else `start`. */
function jenkinsNoteEnd(bytes: Buffer, start: number): number {
  if (bytes[start + 2] !== CONCEAL || bytes.toString('latin1', start + 3, start + 7) !== 'mha:') return start;
  const note = /^[\w/+=]+(?=\x1b\[0m)/.exec(bytes.toString('latin1', start + 7, start + MAX_STRING_BYTES));
  return note ? start + 7 + note[0].length : start;
}

function skipToFinalByte(bytes: Buffer, start: number, lowestFinal: number): number {
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte < 0x20 || byte > 0x7e) return at;
    if (byte >= lowestFinal) return at + 1;
  }
  return bytes.length;
}

// An unterminated string stays visible, or a stray `ESC ]` would hide the rest of its line.
function stringEnd(bytes: Buffer, start: number): number {
  const limit = Math.min(bytes.length, start + MAX_STRING_BYTES);
  for (let at = start; at < limit; at++) {
    const byte = bytes[at] as number;
    if (byte === BEL) return at + 1;
    if (byte === ESC && bytes[at + 1] === 0x5c) return at + 2;
    if (byte < 0x20) break;
  }
  return start;
}

/** `ESC[G`, `ESC[0G` and `ESC[1G` act as a carriage return. */
export function returnsToLineStart(bytes: Buffer, start: number, end: number): boolean {
  if (bytes[end - 1] !== 0x47 || bytes[start + 1] !== CSI_OPENER) return false;
  return end - start === 3 || (end - start === 4 && (bytes[start + 2] as number) <= 0x31);
}

export function erasesLine(bytes: Buffer, start: number, end: number): boolean {
  return bytes[end - 1] === 0x4b && bytes[start + 1] === CSI_OPENER;
}
