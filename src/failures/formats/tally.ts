import type { LineRange } from '../failure.js';
import type { Lines, Report, ReportedFailure } from './format.js';
import { type Match, type Row, rowsAt, spanOf } from './rows.js';
import { splitRuns } from './runs.js';

/** The line on which one run of a tool says how many failed. */
export interface Total {
  at: number;
  failed: number;
}

/** Reads a total from a pattern with the groups `failed` and, if the tool counts them apart, `errors`. */
export function totalOf({ at, groups: { failed = '0', errors = '0' } }: Match): Total {
  return { at, failed: Number(failed) + Number(errors) };
}

export function sumOf(totals: Total[]): number {
  return totals.reduce((sum, { failed }) => sum + failed, 0);
}

/** The landmarks of each run of a tool. Those after the last total are of a run that was cut off. */
export function runsOf(lines: Lines, landmarks: number[], total: RegExp): Row[][] {
  return splitRuns(lines, landmarks, total).map((run) => rowsAt(lines, run));
}

/** A test runner's report. Where some runs failed, the totals of those that passed are no news. */
export function testReport(
  failures: ReportedFailure[],
  totals: Total[],
  explained: LineRange[] = [],
  isWhole = true,
): Report | undefined {
  if (failures.length === 0 && totals.length === 0) return undefined;
  const failed = sumOf(totals);
  const isNews = (total: Total) => failed === 0 || total.failed > 0;
  return {
    failures,
    totals: totals.filter(isNews).map(({ at }) => at),
    statedCount: isWhole && totals.length > 0 ? failed : undefined,
    explained: [...explained, ...totals.filter((total) => !isNews(total)).map((total) => spanOf(total))],
  };
}

/** The number that a pattern captures in a tool's totals: `/(\d+) failed/`. A count that is left out is 0. */
export function countIn(text: string | undefined, pattern: RegExp): number {
  return Number(pattern.exec(text ?? '')?.[1] ?? 0);
}
