import { isAscii, isUtf8 } from 'node:buffer';
import { DELETE, TAB } from './clean.js';
import { skipRunnerPrefix } from './runner-prefix.js';
import { LF } from './source.js';

const C1_LEAD = 0xc2;

/** True only if these whole lines are their own cleaned view. It is several times quicker than cleaning them. */
export function isPlain(raw: Buffer): boolean {
  return hasPlainLines(raw) && !raw.includes(DELETE) && (isAscii(raw) || (isUtf8(raw) && !hasC1Control(raw)));
}

function hasPlainLines(raw: Buffer): boolean {
  const words = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const length = raw.length;
  if (skipRunnerPrefix(raw, 0) > 0) return false;
  for (let at = 0; at < length; ) {
    for (; at + 8 < length; at += 8) {
      const low = flagControls(words.getInt32(at, true));
      const high = flagControls(words.getInt32(at + 4, true));
      if ((low | high) === 0) continue;
      // One bit for each of the eight bytes, so that no branch depends on where the control is.
      const flags =
        (Math.imul(low >>> 7, 0x10204080) >>> 28) | ((Math.imul(high >>> 7, 0x10204080) >>> 28) << 4);
      at += 31 - Math.clz32(flags & -flags);
      break;
    }
    const byte = raw[at++] as number;
    if (byte < 0x20 && ((byte !== LF && byte !== TAB) || skipRunnerPrefix(raw, at) > at)) return false;
  }
  return true;
}

/** Sets the high bit of the first byte below 0x20, and of none before it. */
const flagControls = (word: number): number => (word - 0x20202020) & ~word & 0x80808080;

function hasC1Control(raw: Buffer): boolean {
  for (let at = raw.indexOf(C1_LEAD); at >= 0 && at < raw.length; at++)
    if (raw[at] === C1_LEAD && (raw[at + 1] as number) < 0xa0) return true;
  return false;
}
