import { CR, cleanText, isContinuationByte } from './clean.js';
import { ESC, escapeEnd } from './escapes.js';
import { type ByteSource, readBytes } from './source.js';

/** Byte offsets in the output; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A line may be mostly colour or redraws, so this much is cleaned before its length is judged. */
const WINDOW_BYTES = 16 * 1024;
const MARKER_BYTES = 48;
const LONGEST_COMMON_ESCAPE_BYTES = 48;

/** Names the bytes as `spill read --bytes` takes them: counted from 0, both ends included. */
export function bytesOmittedMarker({ start, end }: Span): string {
  return `[… bytes ${start}-${end - 1} omitted …]`;
}

/** The cleaned text of one line, or, past about `maxBytes`, its two ends and the byte range of the rest. */
export function lineText(source: ByteSource, line: Span, maxBytes: number): string {
  const windowStart = Math.max(line.start, line.end - Math.max(WINDOW_BYTES, maxBytes * 4));
  const window = readBytes(source, windowStart, line.end);
  const frameStart = lastFrameStart(window);
  if (windowStart === line.start || frameStart > 0) {
    const text = cleanText(windowStart === line.start ? window : window.subarray(frameStart));
    if (Buffer.byteLength(text) <= maxBytes + MARKER_BYTES) return text;
  }
  const start = frameStart > 0 ? windowStart + frameStart : line.start;
  const kept = Math.min(maxBytes, Math.floor((line.end - start) / 2));
  const omitted = {
    start: safeCut(source, start + Math.floor(kept * 0.65), start),
    end: safeCut(source, line.end - Math.floor(kept * 0.35), start),
  };
  const head = cleanText(readBytes(source, start, omitted.start));
  return head + bytesOmittedMarker(omitted) + cleanText(readBytes(source, omitted.end, line.end));
}

function lastFrameStart(window: Buffer): number {
  let end = window.length;
  while (end > 0 && window[end - 1] === CR) end--;
  return end === 0 ? 0 : window.lastIndexOf(CR, end - 1) + 1;
}

/** Moves a cut back, no further than `lowest`, so that it splits no character or escape sequence. */
export function safeCut(source: ByteSource, offset: number, lowest: number): number {
  const start = Math.max(lowest, offset - LONGEST_COMMON_ESCAPE_BYTES);
  const bytes = readBytes(source, start, offset + 1);
  const wanted = offset - start;
  const escapeStart = bytes.lastIndexOf(ESC, wanted);
  if (escapeStart >= 0 && escapeEnd(bytes, escapeStart) > wanted) return start + escapeStart;
  let cut = wanted;
  while (cut > Math.max(0, wanted - 3) && isContinuationByte(bytes[cut])) cut--;
  return start + cut;
}
