import type { Evidence, LineRange } from '../failure.js';
import type { ReportedFailure } from './format.js';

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
