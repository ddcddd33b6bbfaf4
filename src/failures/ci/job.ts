import type { LineRange } from '../failure.js';

/** `first` is the first line of its output, after the runner's echo of its script. */
export interface Step extends LineRange {
  name: string | null;
}

export interface FailedStep extends Step {
  exitCode: number | null;
  /** The runner's lines that say so. */
  verdicts: number[];
  /** The step before it, which may hold the cause if this one only checks a result. */
  previous?: Step;
}

export interface Job extends LineRange {
  name: string | null;
  /** `unknown` is for a log with no runner's marks, and `cut off` for one that ends before the runner's last word. */
  status: 'failed' | 'cancelled' | 'passed' | 'cut off' | 'unknown';
  failedSteps: FailedStep[];
  /** Where it had got to, before any clean-up. */
  lastStep: Step;
}
