import type { EarlyReader } from '../text/head-start.js';
import { LF, readBytes } from '../text/source.js';
import type { View } from '../text/view.js';
import type { ExplainedFailure, Findings, LineRange } from './failure.js';
import type { Format } from './formats/format.js';
import { FORMATS } from './formats/index.js';
import { kindOfMessage, numberKinds } from './kind.js';
import { mergeRanges, rangesInBoth, rangesOutside } from './ranges.js';
import {
  findLandmarks,
  LandmarkSearch,
  type Landmarks,
  MAX_READ_BYTES,
  type Marker,
} from './reports/landmarks.js';
import { type Lane, namedLanes, plainLane } from './reports/lane-lines.js';
import { PagedLines } from './reports/lines.js';
import { type Claim, settleClaims, withoutRestated } from './reports/overlaps.js';
import { type Reading, readLane } from './reports/reading.js';

const MAX_READ_LINES = 1_000_000;
/** How far from its landmarks a lane is followed. */
const LANE_REACH_LINES = 5000;
const MAX_FIELD_LENGTH = 500;

/** No report explains these away, though they stand in the middle of it: a worker may die and the run go on. */
const CRASHES: Marker = {
  clues: ['Segmentation fault', 'core dumped', 'FATAL ERROR: ', 'Fatal Python error', 'Killed'],
  landmark:
    /^(?:\S+: (?:line )?\d+: +(?:\d+ )?)?(?:Segmentation fault|Killed(?:$| {2}))|\(core dumped\)$|^FATAL ERROR: |Fatal Python error: /,
};

const markersByFormats = new WeakMap<Format[], Marker[]>();

function markersOf(formats: Format[]): Marker[] {
  const markers = markersByFormats.get(formats) ?? [...formats, CRASHES];
  markersByFormats.set(formats, markers);
  return markers;
}

/** A reader that finds the reports in a growing output. */
export function beginOnReports(soFar: View): EarlyReader {
  return new LandmarkSearch(markersOf(FORMATS), soFar, 1);
}

/** What the formats make of an output, or of a range of its lines. */
export function readReports(
  view: View,
  range: LineRange = { first: 1, last: view.lineCount },
  formats = FORMATS,
): Findings {
  if (range.last < range.first) return { failures: [], failureCount: null, totals: [], explained: [] };
  const readable = withinLimits(view, range);
  const paged = new PagedLines(view);
  const landmarks = findLandmarks(view, paged, readable, markersOf(formats));
  const crashes = [...(landmarks.found.get(CRASHES)?.values() ?? [])].flat().sort(ascending);
  landmarks.found.delete(CRASHES);

  const lanes = lanesWith(landmarks, paged, readable);
  const all = formats.flatMap((format) =>
    [...(landmarks.found.get(format) ?? [])].flatMap(
      ([name, lines]) => readLane(format, name, lanes.get(name) as Lane, lines) ?? [],
    ),
  );
  const told = withoutRestated(all);
  const claims = settleClaims(told);
  const standing = new Set(claims.map(({ reading }) => reading));
  const readings = told.filter((reading) => standing.has(reading) || reading.failures.length === 0);

  const isBorneOut = ({ isCountBorneOut, totals }: Reading) =>
    isCountBorneOut && (totals.length > 0 || !endsMidLine(view, range));
  const isPartial = readable.first > range.first || !landmarks.areAll;
  const isCounted = !isPartial && readings.length > 0 && readings.every(isBorneOut);
  const calm = rangesOutside(
    range,
    crashes.map((line) => ({ first: line, last: line })),
  );
  const explained = rangesInBoth(mergeRanges(readings.flatMap((reading) => reading.explained)), calm);
  return {
    failures: describe(claims, view),
    failureCount: isCounted ? claims.length : null,
    isPartial,
    totals: [...new Set(readings.flatMap(({ totals }) => totals))].sort(ascending),
    explained: mergeRanges([...explained, ...readings.flatMap(({ claimed }) => claimed)]),
  };
}

const ascending = (a: number, b: number) => a - b;

function withinLimits(view: View, { first, last }: LineRange): LineRange {
  const start = view.span(last).end - MAX_READ_BYTES;
  return { first: Math.max(first, last - MAX_READ_LINES + 1, start > 0 ? view.lineAt(start) : 1), last };
}

/** The one sign that the report of a tool that gives no totals was cut off. */
function endsMidLine({ source, lineCount }: View, range: LineRange): boolean {
  return range.last === lineCount && readBytes(source, source.size - 1, source.size)[0] !== LF;
}

function lanesWith({ found }: Landmarks, paged: PagedLines, range: LineRange): Map<string, Lane> {
  const names = new Set<string>();
  const reach = { first: range.last, last: range.first };
  for (const byLane of found.values()) {
    for (const [name, lines] of byLane) {
      if (name === '') continue;
      names.add(name);
      reach.first = Math.max(range.first, Math.min(reach.first, (lines[0] as number) - LANE_REACH_LINES));
      reach.last = Math.min(range.last, Math.max(reach.last, (lines.at(-1) as number) + LANE_REACH_LINES));
    }
  }
  return namedLanes(paged, reach, names).set('', plainLane(paged, range));
}

function describe(claims: Claim[], view: View): ExplainedFailure[] {
  // Filtered before it is cut, so that no part of a secret is left unrecognised.
  const shown = (text: string) => view.outgoing(text).slice(0, MAX_FIELD_LENGTH);
  const field = (text?: string) => (text ? shown(text) : null);
  const keys = new Map<string, string>();
  const keyOf = (message = '') => {
    if (!keys.has(message)) keys.set(message, kindOfMessage(message));
    return keys.get(message) as string;
  };
  const kinds = numberKinds(claims.map(({ failure }) => failure.kindKey ?? keyOf(failure.message)));
  return claims.map(({ failure: { name, message, file, line, first, last, evidence }, reading }, at) => ({
    name: field(name),
    message: field(message),
    file: field(file),
    line: line ?? null,
    first,
    last,
    kind: kinds[at] as number,
    evidence: evidence.quote ? { ...evidence, quote: evidence.quote.map(shown) } : evidence,
    format: reading.format.name,
  }));
}
