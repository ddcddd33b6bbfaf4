import { REPLAY } from '../../text/lanes.js';
import type { ReportedFailure } from '../formats/format.js';
import { holds, mergeRanges } from '../ranges.js';
import type { Reading } from './reading.js';

export interface Claim {
  failure: ReportedFailure;
  reading: Reading;
}

/**
 * The failures that stand, in the order of the output. A report that is quoted in another tool's failure, as a
 * compiler's error is in "Test suite failed to run", is part of that failure. Of equal claims, the first format's wins.
 */
export function settleClaims(readings: Reading[]): Claim[] {
  const printedByTests = mergeRanges(
    readings.flatMap(({ totals, explained }) => (totals.length > 0 ? explained : [])),
  );
  // Without totals of its own, a stray line within a test run is something that a test printed.
  const isStray = ({ failure, reading }: Claim) =>
    reading.totals.length === 0 && holds(printedByTests, failure.first);
  const claims = readings
    .flatMap((reading) => reading.failures.map((failure) => ({ failure, reading })))
    .filter((claim) => !isStray(claim))
    .sort((a, b) => a.failure.first - b.failure.first);

  const latestByLane = new Map<string, Claim>();
  return claims.filter((claim) => {
    const { failure, reading } = claim;
    const latest = latestByLane.get(reading.lane);
    if (latest && latest.reading !== reading && failure.first <= latest.failure.last) return false;
    if (!latest || failure.last > latest.failure.last) latestByLane.set(reading.lane, claim);
    return true;
  });
}

/** `jest --json` prints its usual report too, and BuildKit the end of a step. The second telling is explained, and adds no failures. */
export function withoutRestated(readings: Reading[]): Reading[] {
  const whole = new Set(
    readings.flatMap(({ format, lane, totals }) => (totals.length > 0 ? `${format.name} ${lane}` : [])),
  );
  const isReplay = ({ lane }: Reading) => lane.includes(REPLAY);
  const hasOriginal = readings.some((reading) => reading.lane.includes('#') && !isReplay(reading));
  return readings.map((reading) =>
    (hasOriginal && isReplay(reading)) ||
    reading.format.restates?.some((name) => whole.has(`${name} ${reading.lane}`))
      ? { ...reading, failures: [], totals: [], isCountBorneOut: true }
      : reading,
  );
}
