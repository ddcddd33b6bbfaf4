import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import type { FailedStep, Job, Step } from './job.js';
import type { Mark } from './runners.js';

/** A job's or a step's name, once there is a masked view to read it from. */
export type Name = (view: View) => string;

/** The first group of a mark's pattern, as whichever of the two the mark has. */
interface Said {
  name?: Name;
  exitCode?: number;
}

interface OpenStep extends Omit<FailedStep, 'name'> {
  name: Name | null;
  role: 'main' | 'clean-up' | 'skipped';
  isScript?: boolean;
  hasScriptEnded?: boolean;
  /** Where it failed. What follows is another step's, which had no mark. */
  failedAt?: number;
  /** From its latest error on. `linesSince` leaves out those that are indented. */
  error?: LineRange & { linesSince: number };
  /** The latest run of the runner's own lines. */
  bookkeeping?: LineRange;
}

/** An action fails with an error as its last words. One that goes on talking has only annotated something. */
const LAST_WORDS_LINES = 8;
/** A runner says little after its last word. */
const AFTERWORD_LINES = 200;

/** Follows one job through its runner's marks. */
export class JobReader {
  readonly first: number;
  private name: Name | null;
  private readonly steps: OpenStep[] = [];
  private step: OpenStep;
  /** The step that got the latest verdict. */
  private blamed: OpenStep | undefined;
  private verdict: 'cancelled' | 'passed' | undefined;
  private endLine: number | undefined;
  private openForks = 0;
  private awaitsReason = false;

  constructor(first: number, name: Name | null) {
    this.first = first;
    this.name = name;
    this.step = this.openStep(null, first - 1, 'main');
  }

  /** `stepName` is the name that stands before the line, as in gh's logs. */
  read(mark: Mark, line: number, { name, exitCode }: Said, stepName?: Name): void {
    const { step } = this;
    switch (mark) {
      case 'job name':
        this.name ??= name ?? null;
        break;
      case 'step starts':
        if (this.openForks === 0)
          this.openStep(stepName ?? name, line, step.role === 'clean-up' ? 'clean-up' : 'main');
        break;
      case 'closing step starts':
        this.openStep(name, line, 'main');
        break;
      case 'clean-up starts':
      case 'steps end':
        this.openStep(stepName ?? name, line, 'clean-up');
        this.awaitsReason = mark === 'steps end';
        break;
      case 'step was skipped':
        if (this.openForks === 0) step.role = 'skipped';
        break;
      case 'step is a script':
        step.isScript ||= !step.hasScriptEnded;
        break;
      case 'banner ends':
        if (!step.hasScriptEnded) step.first = line + 2;
        break;
      case 'script ends':
        if (!step.hasScriptEnded && step.name !== null) step.first = line + 1;
        step.hasScriptEnded = true;
        break;
      case 'branches start':
      case 'branches end':
        this.openForks = Math.max(0, this.openForks + (mark === 'branches start' ? 1 : -1));
        break;
      case 'bookkeeping':
        step.bookkeeping = {
          first: step.bookkeeping?.last === line - 1 ? step.bookkeeping.first : line,
          last: line,
        };
        break;
      case 'error':
        step.error = { first: line, last: line, linesSince: 0 };
        break;
      case 'branch failed':
        if (step.failedAt === undefined) step.name = name ?? null;
        step.failedAt = line;
        this.addVerdict(step, line);
        break;
      case 'step failed':
        step.failedAt = line;
        this.addVerdict(step, line, exitCode);
        break;
      case 'reason':
      case 'job failed':
        if (mark === 'reason' && !this.awaitsReason) break;
        this.awaitsReason = false;
        this.addVerdict(this.blamed ?? this.lastMainStep(), line, exitCode);
        break;
      case 'job cancelled':
      case 'job passed':
        this.verdict = mark === 'job passed' ? 'passed' : 'cancelled';
        this.endLine = line;
        break;
      case 'job ends':
        this.endLine = line;
    }
  }

  /** Takes every line that is no mark. A stack or a dumped object below an error is a part of it. */
  readOutput(text: string, line: number): void {
    const { error } = this.step;
    if (!error || error.linesSince > LAST_WORDS_LINES) return;
    if (/^[^\s\]}]/.test(text)) error.linesSince++;
    error.last = line;
  }

  /** `hasRunner` is false if no runner's sign was found. */
  finish(view: View, last: number, hasRunner: boolean): Job {
    this.step.last = last;
    const hasEnded = this.endLine !== undefined && last - this.endLine <= AFTERWORD_LINES;
    const failedSteps =
      hasEnded && this.verdict === 'passed'
        ? []
        : this.steps.flatMap((step, at) => this.asFailed(view, step, this.steps[at - 1]) ?? []);
    const calmStatus =
      this.verdict === 'cancelled' ? 'cancelled' : hasEnded ? 'passed' : hasRunner ? 'cut off' : 'unknown';
    const lastStep = stepOf(view, this.lastMainStep());
    if (this.verdict === 'cancelled') lastStep.last = Math.min(lastStep.last, this.endLine ?? last);
    const status = failedSteps.length > 0 ? 'failed' : calmStatus;
    return { name: this.name?.(view) ?? null, first: this.first, last, status, failedSteps, lastStep };
  }

  private asFailed(view: View, step: OpenStep, previous: OpenStep | undefined): FailedStep | undefined {
    const { error, exitCode, verdicts } = step;
    const failed = (verdicts: number[], end = step.last): FailedStep => {
      const output = stepOf(view, step);
      const last = Math.min(output.last, end);
      return { ...output, last, exitCode, verdicts, previous: previous && stepOf(view, previous) };
    };
    if (verdicts.length > 0) return failed(verdicts, step.failedAt ?? verdicts.at(-1));
    // An error that a cancellation caused is no failure.
    if (!error || step.isScript || step.role !== 'main' || this.verdict !== undefined) return undefined;
    return error.linesSince <= LAST_WORDS_LINES ? failed([error.first], error.last) : undefined;
  }

  private openStep(name: Name | null | undefined, line: number, role: OpenStep['role']): OpenStep {
    if (this.steps.length > 0) this.step.last = line - 1;
    const range = { first: line + 1, last: line };
    this.step = { name: name ?? null, ...range, role, exitCode: null, verdicts: [] };
    this.steps.push(this.step);
    return this.step;
  }

  private addVerdict(step: OpenStep, line: number, exitCode?: number): void {
    this.blamed = step;
    step.verdicts.push(line);
    if (exitCode !== undefined) step.exitCode = exitCode;
  }

  private lastMainStep(): OpenStep {
    return this.steps.findLast(({ role }) => role === 'main') ?? (this.steps[0] as OpenStep);
  }
}

function stepOf(view: View, { name, first, last, bookkeeping }: OpenStep): Step {
  const end = bookkeeping?.last === last ? Math.max(Math.min(first, last), bookkeeping.first - 1) : last;
  return { name: name?.(view) ?? null, first, last: end };
}
