// A long stretch of output is searched in parts, which are cut by the output's size alone. Two threads can then share
// the work, and a reply that searches twice, to different ends, does most of it once.
import { SecondThread } from '../../second-thread.js';
import { lanesOf } from '../../text/lanes.js';
import type { Span } from '../../text/long-line.js';
import { type ByteSource, fileSource, type OpenFile, unmasked } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { OFFSETS_PER_KIND, type SearchResult, searchSpans } from './quick-search.js';

const MB = 1024 * 1024;
/** A shorter stretch is searched in one piece. */
const MIN_PART_BYTES = 16 * MB;
/** Below this, a second thread would take longer to start than it saves. */
const MIN_SHARED_BYTES = 256 * MB;
/** The second thread starts late. */
const FIRST_THREAD_SHARE = 0.52;
/** Reports and the last lines, which are read in other ways, stand within this much of a huge output's end. */
const CLOSING_BYTES = 5 * MB;
/** On top of twice the time that this thread took for as much. */
const PATIENCE_MS = 1000;

const searched = new WeakMap<ByteSource, Span & { found: SearchResult[] }>();

/** Looks for alarming lines in some stretches of an output. It reads unmasked bytes, and gives only offsets. */
export function searchForAlarms(view: View, spans: Span[]): SearchResult {
  const source = unmasked(view.source);
  const search = (some: Span[]) => searchSpans(source, some, lanesOf(view));
  const closingStart = source.size - CLOSING_BYTES;
  const at = spans.findIndex(({ start, end }) => end - start > MIN_PART_BYTES && end >= closingStart);
  const long = spans[at];
  if (!long) return search(spans);
  const bulk = { start: long.start, end: Math.max(long.start, lineStartAt(view, closingStart)) };
  let kept = searched.get(source);
  if (kept?.start !== bulk.start) kept = { ...bulk, found: searchBulk(view, bulk) };
  searched.set(source, kept);
  const closing = [{ start: bulk.end, end: long.end }, ...spans.slice(at + 1)];
  return joined([search(spans.slice(0, at)), ...kept.found, search(closing)]);
}

function searchBulk(view: View, { start, end }: Span): SearchResult[] {
  const source = unmasked(view.source);
  const search = (span: Span) => searchSpans(source, [span], lanesOf(view));
  if (end - start < MIN_SHARED_BYTES) return [search({ start, end })];
  const middle = Math.max(start, lineStartAt(view, start + Math.floor((end - start) * FIRST_THREAD_SHARE)));
  const secondHalf = { start: middle, end };
  const thread =
    source.file &&
    SecondThread.start<typeof alarmsInFile>('find alarms', { file: source.file, span: secondHalf });
  const startedAtMs = Date.now();
  const firstHalf = search({ start, end: middle });
  return [
    firstHalf,
    thread?.resultWithin(2 * (Date.now() - startedAtMs) + PATIENCE_MS) ?? search(secondHalf),
  ];
}

/** The second thread's part. */
export function alarmsInFile({ file, span }: { file: OpenFile; span: Span }): SearchResult {
  const source = fileSource(file.fd, file.size);
  return searchSpans(source, [span], lanesOf({ source }));
}

function lineStartAt(view: View, offset: number): number {
  return view.span(view.lineAt(offset)).start;
}

function joined(parts: SearchResult[]): SearchResult {
  const byKind: SearchResult['byKind'] = new Map();
  for (const [kind, lines] of parts.flatMap((part) => [...part.byKind])) {
    const earlier = byKind.get(kind) ?? { ...lines, count: 0, offsets: [] };
    const offsets = earlier.offsets.concat(lines.offsets).slice(0, OFFSETS_PER_KIND);
    byKind.set(kind, { ...earlier, count: earlier.count + lines.count, offsets });
  }
  return { byKind, countedAll: parts.every(({ countedAll }) => countedAll) };
}
