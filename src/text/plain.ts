import { isAscii, isUtf8 } from 'node:buffer';
import { C1_LEAD, DELETE, TAB } from './clean.js';
import { skipRunnerPrefix } from './runner-prefix.js';
import { LF } from './source.js';

const HIGH_BITS = 0x80808080 | 0;

/** True only if these whole lines are their own cleaned view. It is several times quicker than cleaning them. */
export function isPlain(raw: Buffer): boolean {
  return hasPlainLines(raw) && !raw.includes(DELETE) && (isAscii(raw) || (isUtf8(raw) && !hasC1Control(raw)));
}

function hasPlainLines(raw: Buffer): boolean {
  const words = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const length = raw.length;
  if (skipRunnerPrefix(raw, 0) > 0) return false;
  for (let at = 0; at < length; ) {
    for (; at + 16 < length; at = (at + 16) | 0) {
      const a = flagControls(words.getInt32(at, true));
      const b = flagControls(words.getInt32(at + 4, true));
      const c = flagControls(words.getInt32(at + 8, true));
      const d = flagControls(words.getInt32(at + 12, true));
      if (((a | b | c | d) & HIGH_BITS) === 0) continue;
      // One bit for each of the bytes, so that no branch depends on where the control is.
      const flags = gather(a) | (gather(b) << 4) | (gather(c) << 8) | (gather(d) << 12);
      at += 31 - Math.clz32(flags & -flags);
      break;
    }
    const byte = raw[at++] as number;
    if (byte < 0x20 && ((byte !== LF && byte !== TAB) || skipRunnerPrefix(raw, at) > at)) return false;
  }
  return true;
}

/** Sets the high bit of the first byte below 0x20, and of none before it. */
const flagControls = (word: number): number => (word - 0x20202020) & ~word;

/** A word's four high bits, side by side. */
const gather = (flags: number): number => Math.imul(flags & HIGH_BITS, 0x00204081) >>> 28;

function hasC1Control(raw: Buffer): boolean {
  for (let at = raw.indexOf(C1_LEAD); at >= 0 && at < raw.length; at++)
    if (raw[at] === C1_LEAD && (raw[at + 1] as number) < 0xa0) return true;
  return false;
}
