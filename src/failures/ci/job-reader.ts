import { detached } from '../../text/each-line.js';
import type { LineRange } from '../failure.js';
import type { Mark } from './runners.js';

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

interface OpenStep extends FailedStep {
  role: 'main' | 'clean-up' | 'skipped';
  isScript?: boolean;
  hasScriptEnded?: boolean;
  lastError?: number;
}

/** An action fails with an error as its last words. One that goes on talking has only annotated something. */
const LAST_WORDS_LINES = 5;
/** A runner says little after its last word. */
const AFTERWORD_LINES = 200;

/** Follows one job through its runner's marks. */
export class JobReader {
  name: string | null;
  private readonly steps: OpenStep[];
  private verdict: 'failed' | 'cancelled' | 'passed' | undefined;
  private endLine: number | undefined;
  readonly first: number;

  constructor(first: number, name: string | null) {
    this.first = first;
    this.name = name;
    this.steps = [{ name: null, first, last: first, role: 'main', exitCode: null, verdicts: [] }];
  }

  /** `stepName` is the name that stands before the line, as in gh's logs. */
  read(mark: Mark, line: number, value: string | undefined, stepName?: string): void {
    const step = this.steps.at(-1) as OpenStep;
    switch (mark) {
      case 'job name':
        this.name ??= detached(value ?? '');
        break;
      case 'step starts':
      case 'clean-up starts': {
        step.last = line - 1;
        const role = mark === 'clean-up starts' || step.role === 'clean-up' ? 'clean-up' : 'main';
        const name = stepName ?? value;
        this.steps.push({
          name: name ? detached(name) : null,
          first: line + 1,
          last: line,
          role,
          exitCode: null,
          verdicts: [],
        });
        break;
      }
      case 'step was skipped':
        step.role = 'skipped';
        break;
      case 'step is a script':
        step.isScript ||= !step.hasScriptEnded;
        break;
      case 'script ends':
        if (!step.hasScriptEnded && step.name !== null) step.first = line + 1;
        step.hasScriptEnded = true;
        break;
      case 'error':
        step.lastError = line;
        break;
      case 'step failed':
      case 'job failed': {
        const failed =
          mark === 'step failed'
            ? step
            : (this.steps.findLast(({ verdicts }) => verdicts.length > 0) ?? this.lastMainStep());
        failed.verdicts.push(line);
        if (value !== undefined) failed.exitCode = Number(value);
        break;
      }
      case 'job cancelled':
      case 'job passed':
        this.verdict = mark === 'job passed' ? 'passed' : 'cancelled';
        this.endLine = line;
        break;
      case 'job ends':
        this.endLine = line;
    }
  }

  /** `hasRunner` is false if no runner's sign was found. */
  finish(last: number, hasRunner: boolean): Job {
    (this.steps.at(-1) as OpenStep).last = last;
    const hasEnded = this.endLine !== undefined && last - this.endLine <= AFTERWORD_LINES;
    // An error that a cancellation caused is no failure.
    const endsInError = ({ isScript, lastError, last, role }: OpenStep) =>
      !isScript &&
      role === 'main' &&
      this.verdict === undefined &&
      lastError !== undefined &&
      last - lastError <= LAST_WORDS_LINES;
    const failedSteps = (hasEnded && this.verdict === 'passed' ? [] : this.steps).flatMap(
      (step, at): FailedStep[] => {
        const verdicts =
          step.verdicts.length > 0 || !endsInError(step) ? step.verdicts : [step.lastError as number];
        // What follows the verdict within a step is the next one's, which had no mark.
        const end = Math.min(step.last, verdicts.at(-1) ?? 0);
        const previous = this.steps[at - 1];
        return verdicts.length > 0
          ? [
              {
                ...stepOf(step),
                last: end,
                exitCode: step.exitCode,
                verdicts,
                previous: previous && stepOf(previous),
              },
            ]
          : [];
      },
    );
    const calmStatus =
      this.verdict === 'cancelled' ? 'cancelled' : hasEnded ? 'passed' : hasRunner ? 'cut off' : 'unknown';
    const lastStep = stepOf(this.lastMainStep());
    if (this.verdict === 'cancelled') lastStep.last = Math.min(lastStep.last, this.endLine ?? last);
    return {
      name: this.name,
      first: this.first,
      last,
      status: failedSteps.length > 0 ? 'failed' : calmStatus,
      failedSteps,
      lastStep,
    };
  }

  private lastMainStep(): OpenStep {
    return this.steps.findLast(({ role }) => role === 'main') ?? (this.steps[0] as OpenStep);
  }
}

const stepOf = ({ name, first, last }: Step): Step => ({ name, first, last });
