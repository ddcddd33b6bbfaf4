import { isAscii, isUtf8 } from 'node:buffer';
import { C1_LEAD, CR, DELETE, TAB } from './clean.js';
import { ESC } from './escapes.js';
import { hasRunnerPrefix } from './runner-prefix.js';
import { LF } from './source.js';

/** The likeliest come first. */
const CONTROLS = [...new Set([ESC, CR, DELETE, ...Array(0x20).keys()])].filter(
  (byte) => byte !== LF && byte !== TAB,
);
/** Within the CPU's nearest cache, thirty searches by the C library are quicker than one loop here. */
const PIECE_BYTES = 32 * 1024;

/** True only if these whole lines are their own cleaned view. It is several times quicker than cleaning them. */
export function isPlain(raw: Buffer): boolean {
  for (let start = 0; start < raw.length; start += PIECE_BYTES) {
    const piece = raw.subarray(start, start + PIECE_BYTES);
    if (CONTROLS.some((byte) => piece.includes(byte))) return false;
  }
  return (
    !hasRunnerPrefix(raw) && (isAscii(raw) || (isUtf8(raw) && !hasC1Control(raw) && !raw.includes('\ufeff')))
  );
}

function hasC1Control(raw: Buffer): boolean {
  for (let at = raw.indexOf(C1_LEAD); at >= 0; at = raw.indexOf(C1_LEAD, at + 1))
    if ((raw[at + 1] as number) < 0xa0) return true;
  return false;
}
