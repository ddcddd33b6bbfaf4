import { type Account, fewFrames, gistOf, placesIn } from '../account.js';
import { matching, type Row, rowsUntil } from '../rows.js';

export const PANIC = /thread '(?<thread>[^']+)' (?:\(\d+\) )?panicked at (?<rest>.*)/;
// Since Rust 1.73: `panicked at src/lib.rs:5:48:`, with the message below. Before: `panicked at 'message', src/lib.rs:5:48`.
const PLACE =
  /(?:panicked at (?!')|', |as expected at )(?<file>[^:']+(?::[\\/][^:']+)?):(?<line>\d+)(?::\d+)?:?$/;
const FRAME = /^\s+at (?<file>.+\.rs):(?<line>\d+)/;
const LIBRARY = /^\/rustc\/|[\\/]\.(?:cargo|rustup)[\\/]/;
export const END_OF_PANIC = /^\s*(?:note: [rR]un with|stack backtrace:|thread '|test |failures:$|FAILED$)/;
// A test that returns `Err`, should have panicked, or is a doc-test that does not compile.
const OTHER_FAULT = /^\s*(?:Error: |note: test did not panic|error(?:\[E\d+\])?: )/;

/** Reads what a failed Rust test printed. */
export function readRustFailure(rows: Row[]): Account {
  const panics = matching(rows, PANIC);
  // The first panic is the cause: later ones are of threads that waited for it.
  const [panic] = panics;
  const start = panic ?? matching(rows, OTHER_FAULT)[0] ?? rows.at(-1);
  if (!start) return {};
  const below = rowsUntil(
    rows.filter(({ at }) => at > start.at),
    END_OF_PANIC,
  );
  const quoted = /^'(.*?)(?:', \S+)?$/.exec(panic?.groups.rest ?? '')?.[1];
  const lastPanic = panics.at(-1);
  const frames = fewFrames(placesIn(rows, FRAME).filter(({ file }) => !LIBRARY.test(file)));
  const [place] = [
    ...placesIn([start, ...below], PLACE),
    ...placesIn(below, /--> (?<file>.+?):(?<line>\d+)/),
  ];
  return {
    message: !panic ? start : quoted === undefined ? below[0] : { at: panic.at, text: quoted },
    place: place && LIBRARY.test(place.file) ? (frames[0] ?? place) : place,
    details: [
      ...gistOf(below),
      lastPanic,
      rows.find(({ at }) => at - 1 === lastPanic?.at && !quoted),
      ...matching(rows, /^\s*(?:panic message|expected substring): /).slice(0, 2),
      ...frames.filter(({ line }) => line !== place?.line),
      ...rows.filter(({ at }) => at < start.at).slice(-3),
    ],
  };
}
