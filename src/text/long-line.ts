import { CR, cleanText, isContinuationByte } from './clean.js';
import { ESC, erasesLine, escapeEnd, MAX_STRING_BYTES } from './escapes.js';
import { type ByteSource, readBytes } from './source.js';

/** Byte offsets in the output; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A line may be mostly colour or redraws, so this much is cleaned before its length is judged. */
const WINDOW_BYTES = 16 * 1024;
/** Reading and searching take a line of up to this size whole, and a longer one in pieces. */
export const WHOLE_LINE_BYTES = 1024 * 1024;
const MARKER_BYTES = 48;

/** A line as it is shown, and the bytes that the markers in it stand for. */
export interface ShownLine {
  text: string;
  omitted: Span[];
}

/** Names the bytes as `spill read --bytes` takes them: counted from 0, both ends included. */
export function bytesOmittedMarker({ start, end }: Span): string {
  return `[… bytes ${start}-${end - 1} omitted …]`;
}

/** The cleaned text of one line, or, past about `maxBytes`, its two ends and the byte range of the rest. */
export function showLine(source: ByteSource, line: Span, maxBytes: number): ShownLine {
  const windowStart = Math.max(line.start, line.end - Math.max(WINDOW_BYTES, maxBytes * 4));
  const window = readBytes(source, windowStart, line.end);
  const frameStart = lastFrameStart(window);
  if (windowStart === line.start || frameStart > 0) {
    const text = cleanText(windowStart === line.start ? window : window.subarray(frameStart));
    if (Buffer.byteLength(text) <= maxBytes + MARKER_BYTES) return { text, omitted: [] };
  }
  const start = frameStart > 0 ? windowStart + frameStart : line.start;
  const kept = Math.min(maxBytes, Math.floor((line.end - start) / 2));
  const omitted = {
    start: safeCut(source, start + Math.floor(kept * 0.65), start),
    end: safeCut(source, line.end - Math.floor(kept * 0.35), start),
  };
  const head = cleanText(readBytes(source, start, omitted.start));
  const tail = cleanText(readBytes(source, omitted.end, line.end));
  return { text: head + bytesOmittedMarker(omitted) + tail, omitted: [omitted] };
}

/** The part of a line that the view shows: its last frame, if that starts within `WHOLE_LINE_BYTES` of its end. */
export function lastFrame(source: ByteSource, line: Span): Span {
  const windowStart = Math.max(line.start, line.end - WHOLE_LINE_BYTES);
  const frameStart = lastFrameStart(readBytes(source, windowStart, line.end));
  return { start: frameStart > 0 ? windowStart + frameStart : line.start, end: line.end };
}

// Returns and escape sequences with no text after them start no frame.
function lastFrameStart(window: Buffer): number {
  for (let end = window.length; end > 0; ) {
    const start = window.lastIndexOf(CR, end - 1) + 1;
    let at = start;
    while (at < end && window[at] === ESC) {
      const escapeStart = at;
      at = escapeEnd(window, at);
      if (erasesLine(window, escapeStart, at)) return start;
    }
    if (at < end) return start;
    end = start - 1;
  }
  return 0;
}

/** Moves a cut back, no further than `lowest`, so that it splits no character or escape sequence. */
export function safeCut(source: ByteSource, offset: number, lowest: number): number {
  return unitAt(source, offset, lowest).start;
}

// Reused, since a huge line is cut thousands of times.
let surroundings: Buffer | undefined;

/** The character or escape sequence that holds a byte. An invalid byte stands alone. */
export function unitAt(source: ByteSource, offset: number, lowest: number): Span {
  const start = Math.max(lowest, offset - MAX_STRING_BYTES);
  surroundings ??= Buffer.allocUnsafeSlow(MAX_STRING_BYTES * 2);
  const bytes = surroundings.subarray(0, source.readInto(surroundings, start));
  const wanted = offset - start;
  const escapeStart = bytes.lastIndexOf(ESC, wanted);
  const afterEscape = escapeStart < 0 ? 0 : escapeEnd(bytes, escapeStart);
  if (afterEscape > wanted) return { start: start + escapeStart, end: start + afterEscape };
  let lead = wanted;
  while (lead > Math.max(0, wanted - 3) && isContinuationByte(bytes[lead])) lead--;
  // A lead byte's high ones count its character's bytes.
  const length = Math.min(4, Math.clz32(~((bytes[lead] ?? 0) << 24)));
  let end = lead + 1;
  while (end < lead + length && isContinuationByte(bytes[end])) end++;
  return end > wanted ? { start: start + lead, end: start + end } : { start: offset, end: offset + 1 };
}
