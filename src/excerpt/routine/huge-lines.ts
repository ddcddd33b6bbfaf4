import type { Span } from '../../text/long-line.js';
import { lineBlocks } from '../../text/source.js';
import type { View } from '../../text/view.js';

const HUGE_LINE_BYTES = 4096;
/** A reply from a server or a report is all of an output, or its end. */
const LAST_LINES = 10;
const SEARCHED_BYTES = 64 * 1024 * 1024;
const BYTES_BEFORE = 200;
const BYTES_AFTER = 500;
const MAX_WINDOWS = 3;

/**
 * `"error":"no db"`, `"errors":[{`, `"status":"failed"`, `TypeError: x is`, ` ERROR no db`.
 * Not `"error":null`, `"errors":[]`, or code such as `new Error("x")`.
 */
const REPORTS_ERROR =
  /"(?:errors?|exception|failures?|failureMessages|errorMessage|error_message)": ?(?:"[^"]|\[ ?["{]|\{ ?")|"(?:status|state|result|level|severity|outcome|conclusion)": ?"(?:fail|FAIL|err|ERR|fatal|FATAL)|(?:Error|Exception|error|panic|fatal): [\w'"`]|\b(?:ERROR|FATAL|FAILED)[ :\]]/g;
/** With more than this, errors are what the line is about, as in a list of issues or a program's messages. */
const MAX_ERRORS = 200;

/** The parts of an output's last huge line that report an error. */
export function errorWindows(view: View): { line: number; span: Span }[] {
  for (let line = view.lineCount; line > Math.max(0, view.lineCount - LAST_LINES); line--) {
    const whole = view.span(line);
    if (whole.end - whole.start >= HUGE_LINE_BYTES)
      return windowsIn(view, whole).map((span) => ({ line, span }));
  }
  return [];
}

function windowsIn({ source }: View, line: Span): Span[] {
  const windows: Span[] = [];
  let errors = 0;
  const end = Math.min(line.end, line.start + SEARCHED_BYTES);
  let overlap = '';
  for (const { bytes, offset } of lineBlocks(source, line.start, end, {
    usualBytes: 65_536,
    maxBytes: 65_536,
  })) {
    const text = overlap + bytes.toString('latin1');
    for (const { index } of text.matchAll(REPORTS_ERROR)) {
      if (++errors > MAX_ERRORS) return windows.slice(0, 1);
      const at = offset - overlap.length + index;
      const previous = windows.at(-1);
      if (windows.length === MAX_WINDOWS || (previous && at < previous.end - BYTES_BEFORE)) continue;
      const start = Math.max(previous?.end ?? line.start, at - BYTES_BEFORE);
      windows.push({ start, end: Math.min(line.end, at + BYTES_AFTER) });
    }
    overlap = text.slice(-32);
  }
  return windows;
}
