import { LF } from './source.js';

const MAX_HASHED_BYTES = 512;

/** `lineShape` as a number, from undecoded bytes. Only non-ASCII and letters past `f` count, so ids do not. */
export function fingerprint(bytes: Uint8Array, start: number): number {
  const end = Math.min(bytes.length, start + MAX_HASHED_BYTES);
  let hash = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte === LF) break;
    const lower = byte | 0x20;
    if (lower > 0x66 && (lower <= 0x7a || byte > 0x7f)) hash = (Math.imul(hash, 0x01000193) + byte) | 0;
  }
  // Small integers are cheap keys for a Map.
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}
