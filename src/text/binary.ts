import { type ByteSource, readBytes, unmasked } from './source.js';

const SAMPLES = 8;
const SAMPLE_BYTES = 1024;
const UNREADABLE = /[\0-\x06\x0e-\x1a\x1c-\x1f\x7f\ufffd]/g;

/** True only if every part of the output is unreadable, so a log with a binary patch in it is still text. */
export function isBinary(source: ByteSource): boolean {
  const lastStart = Math.max(0, source.size - SAMPLE_BYTES);
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = Math.floor((lastStart * sample) / (SAMPLES - 1));
    const text = readBytes(unmasked(source), start, start + SAMPLE_BYTES).toString();
    if ((text.match(UNREADABLE)?.length ?? 0) <= text.length / 5) return false;
  }
  return true;
}
