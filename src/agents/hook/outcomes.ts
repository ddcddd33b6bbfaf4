import type { Outcome } from '../../outcome.js';

export const INTERRUPTED: Outcome = { state: 'interrupted', exitCode: null };
const TIMED_OUT: Outcome = { state: 'timed-out', exitCode: 124 };

/** For a command that the harness ended, from the harness's own words about it. */
export function cancelledOutcome(message: string): Outcome {
  return /timeout|timed out/.test(message) ? TIMED_OUT : INTERRUPTED;
}
