import { formatDuration } from './text/format.js';

export const OUTCOME_STATES = [
  'exited',
  'signalled',
  'timed-out',
  'running',
  'interrupted',
  'unknown',
] as const;

/** How the producer of an output ended. */
export interface Outcome {
  /** `unknown` is for piped input, files and strings; `interrupted` means that spill itself was killed. */
  state: (typeof OUTCOME_STATES)[number];
  /** As a shell reports it: 128+n after signal n, 124 after a timeout. Null if there is none. */
  exitCode: number | null;
  signal?: string;
  durationMs?: number;
}

export const UNKNOWN_OUTCOME: Outcome = { state: 'unknown', exitCode: null };

export function succeeded(outcome: Outcome): boolean {
  return outcome.exitCode === 0;
}

/** For example `exit 1`, `exit 143 (SIGTERM)` or `still running`. */
export function describeStatus({ state, exitCode, signal }: Outcome): string {
  switch (state) {
    case 'exited':
      return `exit ${exitCode}`;
    case 'signalled':
      return `exit ${exitCode} (${signal})`;
    case 'timed-out':
      return `exit ${exitCode} (timed out)`;
    case 'running':
      return 'still running';
    case 'interrupted':
      return 'interrupted';
    case 'unknown':
      return 'status unknown';
  }
}

export function describeOutcome(outcome: Outcome): string {
  const duration = outcome.durationMs === undefined ? '' : ` after ${formatDuration(outcome.durationMs)}`;
  return describeStatus(outcome) + duration;
}
