import type { Evidence, LineRange } from '../failure.js';
import type { ReportedFailure } from './format.js';
import { distinct, matching, type Row } from './rows.js';

export interface Place {
  at: number;
  file: string;
  line: number;
}

/** The places that rows name, by a pattern with the groups `file` and `line`. */
export function placesIn(rows: Row[], pattern: RegExp): Place[] {
  return matching(rows, pattern).flatMap(({ at, groups: { file, line } }) =>
    file && line ? { at, file, line: Number(line) } : [],
  );
}

const MAX_FRAMES = 4;

/** The innermost frames and the outermost, which is usually the test. A recursion counts once. */
export function fewFrames(frames: Place[]): Place[] {
  const places = distinct(frames, ({ file, line }) => `${file}:${line}`);
  return places.filter((_, index) => index < MAX_FRAMES - 1 || index === places.length - 1);
}

const MAX_MESSAGE_ROWS = 10;

/** Enough of a long message. Of a long diff, that is the lines that differ. */
export function gistOf(rows: Row[]): Row[] {
  const worded = rows.filter(({ text }) => !/^\s*(?:@@ .*@@|\(compared using \S+\))$/.test(text));
  const changes = worded.length > MAX_MESSAGE_ROWS ? matching(worded, /^\s*[-+]/) : [];
  const gist = changes.length > 0 ? [...worded.slice(0, 2), ...changes] : worded;
  return gist.slice(0, MAX_MESSAGE_ROWS);
}

/** What a report says of a failure, and where. */
export interface Account {
  name?: Row;
  message?: Row;
  place?: Place;
  kindKey?: string;
  details?: ({ at: number } | undefined)[];
}

export function failureOf(
  { first, last }: LineRange,
  { name, message, place, kindKey, details = [] }: Account,
): ReportedFailure {
  return {
    first,
    last,
    name: name?.text.trim(),
    message: message?.text.trim(),
    file: place?.file,
    line: place?.line,
    kindKey,
    evidence: {
      name: name?.at,
      message: message?.at,
      place: place?.at,
      details: details.flatMap((row) => row?.at ?? []),
    },
  };
}

/** What a language's stack trace tells, whichever test runner printed it. */
export interface Thrown {
  message?: string;
  file?: string;
  line?: number;
  evidence: Evidence;
  /** The last line that was recognised. What follows may be anything, if the report was cut off. */
  last: number;
}

/** A failed test from the line that names it, or from the first of its lines. */
export function failedTest(
  name: string,
  thrown: Thrown,
  range: LineRange,
  nameAt = range.first,
): ReportedFailure {
  const { message, file, line, evidence } = thrown;
  return { name, message, file, line, ...range, evidence: { ...evidence, name: nameAt } };
}

export function present(...positions: (number | undefined)[]): number[] {
  return positions.filter((position) => position !== undefined);
}
