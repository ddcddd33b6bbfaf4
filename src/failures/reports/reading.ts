import type { Evidence, LineRange } from '../failure.js';
import type { Format, Report, ReportedFailure } from '../formats/format.js';
import { mergeRanges } from '../ranges.js';
import type { Lane } from './lane-lines.js';

/** One format's report on one lane, checked, and in the output's line numbers. */
export interface Reading {
  format: Format;
  lane: string;
  failures: ReportedFailure[];
  totals: number[];
  /** The failures' own lines. */
  claimed: LineRange[];
  /** What else it accounts for. */
  explained: LineRange[];
  isCountBorneOut: boolean;
}

/** A fault in a format costs its failures and the count. The general reader still sees the lines. */
export function readLane(format: Format, name: string, lane: Lane, landmarks: number[]): Reading | undefined {
  const origin = { format, lane: name };
  try {
    const report = format.read(lane, lane.positionsOf(landmarks));
    return report && { ...origin, ...inLineNumbers(report, lane) };
  } catch {
    return { ...origin, failures: [], totals: [], claimed: [], explained: [], isCountBorneOut: false };
  }
}

function inLineNumbers({ failures, totals, explained = [], statedCount }: Report, lane: Lane) {
  const exists = (position: number) => Number.isInteger(position) && position >= 0 && position < lane.length;
  const isRange = ({ first, last }: LineRange) => exists(first) && exists(last) && first <= last;
  const linesOf = (ranges: LineRange[]) => mergeRanges(ranges.filter(isRange)).flatMap(lane.linesOf);
  const lineOf = (position?: number) =>
    position !== undefined && exists(position) ? lane.lineOf(position) : undefined;
  const evidenceOf = ({ name, message, place, mention, details, quote }: Evidence): Evidence => ({
    name: lineOf(name),
    message: lineOf(message),
    place: lineOf(place),
    mention: lineOf(mention),
    details: [...new Set(details)]
      .filter((at) => exists(at) && at !== name && at !== message && at !== place)
      .map(lane.lineOf),
    quote,
  });
  const sound = failures.filter(isRange);
  return {
    failures: sound.map(({ name, message, file, line, kindKey, first, last, evidence }) => ({
      name: name && String(name),
      message: message && String(message),
      file: file && String(file),
      line: Number.isSafeInteger(line) ? line : undefined,
      kindKey,
      first: lane.lineOf(first),
      last: lane.lineOf(last),
      evidence: evidenceOf(evidence),
    })),
    totals: totals.filter(exists).map(lane.lineOf),
    claimed: linesOf(sound),
    explained: linesOf(explained),
    isCountBorneOut: statedCount === failures.length && sound.length === failures.length,
  };
}
