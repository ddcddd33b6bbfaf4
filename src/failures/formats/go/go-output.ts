import { type Account, fewFrames, gistOf, placesIn } from '../account.js';
import { indentOf, type Match, matching, partOf, type Row } from '../rows.js';

// What `t.Errorf` and `t.Log` print: `    cart_test.go:9: got 6, want 5`.
const ENTRY = /^\s+(?<file>[^\s:]+\.go):(?<line>\d+):(?: (?<message>.*))?$/;
// The two look alike, so an entry's words have to tell.
const COMPLAINT =
  /\b(?:got|want|expect|fail|error|mismatch|should|unable|cannot|could not|differ)|unexpected/i;
export const GO_PANIC = /^(?<message>(?:panic|fatal error): .*?)(?: \[recovered[^\]]*\])?$/;
const FRAME = /^\s+(?<file>(?:\w:)?\/[^:]+\.go):(?<line>\d+)(?: \+0x[\da-f]+)?$/;
// The standard library's folders have no dot, unlike `go/src/github.com`.
const LIBRARY = /\/(?:pkg\/mod|vendor)\/|\/(?:go[\w.-]*|libexec|x64|arm64)\/src\/[a-z\d]+\//i;

/** Reads what a failed Go test printed: a panic, an assertion of testify's, or entries of its log. */
export function readGoOutput(rows: Row[]): Account {
  const frames = fewFrames(placesIn(rows, FRAME).filter(({ file }) => !LIBRARY.test(file)));
  const logged = readTestify(rows) ?? readEntries(rows);
  const [panic] = matching(rows, GO_PANIC);
  const printed = rows.filter(({ text }) => indentOf(text) === 0).slice(-2);
  if (!panic) return { ...logged, details: [...(logged.details ?? []), ...frames, ...printed] };
  const message = partOf(panic, 'message');
  // A failed assertion that lets the test go on is the usual cause of the panic after it.
  if (logged.place && logged.isFault)
    return { ...logged, details: [message, ...(logged.details ?? []), ...frames] };
  return { message, place: frames[0], details: [...frames, logged.place && logged.message] };
}

function readTestify(rows: Row[]): (Account & { isFault: true }) | undefined {
  const errors = matching(rows, /^\s+Error:\s+(?<message>\S.*)/);
  const traces = placesIn(rows, /\sError Trace:\s+(?<file>\S.*\.go):(?<line>\d+)/);
  const [error] = errors;
  if (!error || traces.length === 0) return undefined;
  const end = traces[1]?.at ?? Infinity;
  const rest = rows.filter(({ at, text }) => at > error.at && at < end && /^ *\t/.test(text));
  const said = rest.filter(({ text }) => !/^\s+(?:Test:\s|Diff:$|--- Expected|\+\+\+ Actual)/.test(text));
  // Short values say all that their diff does.
  const values = matching(said, /^\s+(?:expected|actual) *: .{1,80}$/);
  const gist = values.length === 2 ? [...values, ...matching(said, /^\s+Messages:/)] : gistOf(said);
  const { text } = partOf(error, 'message');
  const isLeadIn = text === 'Received unexpected error:' && said[0];
  return {
    isFault: true,
    message: { at: error.at, text: isLeadIn ? `${text} ${said[0]?.text.trim()}` : text },
    place: traces[0],
    details: [...gist, traces[1], errors[1]],
  };
}

function readEntries(rows: Row[]): Account & { isFault?: boolean } {
  const entries = matching(rows, ENTRY);
  const complaints = entries.filter(({ groups }) => COMPLAINT.test(groups.message ?? ''));
  const entry = complaints[0] ?? entries.at(-1);
  // An example prints `got:` and `want:`, and other tests may print anything.
  if (!entry) return { message: rows.find(({ text }) => COMPLAINT.test(text)), details: rows.slice(-6) };
  const rest = continuationOf(entry, rows);
  return {
    isFault: complaints.length > 0,
    message: entry.groups.message ? partOf(entry, 'message') : rest[0],
    place: placesIn([entry], ENTRY)[0],
    details: [...gistOf(rest), entries.at(-1), ...complaints.slice(1, 4), entries[0]],
  };
}

function continuationOf(entry: Match, rows: Row[]): Row[] {
  const below = rows.filter(({ at }) => at > entry.at);
  const end = below.findIndex(({ text }) => indentOf(text) <= indentOf(entry.text));
  return end < 0 ? below : below.slice(0, end);
}

/** A test fails when a subtest does, so only the innermost are failures. */
export function innermost<T extends { name: string }>(failed: T[]): T[] {
  const parents = new Set(failed.flatMap(({ name }) => parentsOf(name)));
  return failed.filter(({ name }) => !parents.has(name));
}

/** `TestA/b` and `TestA`, for `TestA/b/c`. */
export function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)).reverse();
}
