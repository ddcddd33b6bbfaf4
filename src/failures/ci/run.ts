import { stableText } from '../../text/stable-text.js';
import type { View } from '../../text/view.js';
import type { Findings, LineRange } from '../failure.js';
import { readFailures } from '../failures.js';
import { kindOfMessage, numberKinds } from '../kind.js';
import { readReports } from '../reports.js';
import type { FailedStep, Job } from './job.js';

/** A stretch of a job in which its cause must be. */
export interface Scene extends LineRange {
  /** Absent for a job that is not known to have failed. */
  step?: FailedStep;
  reports: Findings;
  /** The reports' failures, or else the general reader's, which are read only when asked for. */
  findings(): Findings;
}

export interface JudgedJob extends Job {
  scenes: Scene[];
}

const MAX_SCENES = 3;
/** A step that says no more than this only checked an earlier one's result. */
const TERSE_LINES = 2;
/** A `finally` block or a trap runs such a step after the one that failed, and the runner gives its verdict only then. */
const TIDYING =
  /clean[ -]?up|tear[ -]?down|\b(?:upload|archive|publish)\w* (?:test |the )?(?:results|reports|logs)/i;
const COMPARED_LINES = 5;
const LINE_BYTES = 400;

export function judgeJob(job: Job, view: View): JudgedJob {
  const read = (range: LineRange & { step?: FailedStep }): Scene => {
    const reports = readReports(view, range);
    let findings: Findings | undefined;
    return { ...range, reports, findings: () => (findings ??= readFailures(view, range, reports)) };
  };
  const scenes = rangesOf(job).map((range) => {
    const scene = read(range);
    const { step } = scene;
    if (!step?.previous || !TIDYING.test(step.name ?? '') || hasFailures(scene)) return scene;
    const earlier = read({ ...step.previous, step: { ...step, ...step.previous } });
    return hasFailures(earlier) ? earlier : scene;
  });
  return { ...job, scenes };
}

const hasFailures = (scene: Scene) => scene.findings().failures.length > 0;

export function isTroubled({ status, scenes }: JudgedJob): boolean {
  return status === 'failed' || scenes.some(hasFailures);
}

/** The same for jobs that failed in the same way. */
export function likenessOf({ status, scenes }: JudgedJob, view: View): string {
  return [status, ...scenes.map((scene) => likenessOfScene(scene, view))].join('\n');
}

function rangesOf({
  status,
  failedSteps,
  lastStep,
  first,
  last,
}: Job): (LineRange & { step?: FailedStep })[] {
  if (status === 'unknown') return [{ first, last }];
  if (status === 'cut off') return [{ first: Math.min(lastStep.first, last), last }];
  return failedSteps.slice(0, MAX_SCENES).map((step) => {
    // The runner's word on an exit status is no failure of its own.
    const last = step.exitCode !== null && step.verdicts.includes(step.last) ? step.last - 1 : step.last;
    const mayLookBack = failedSteps.length === 1 && step.previous?.name && last - step.first < TERSE_LINES;
    return {
      first: mayLookBack ? (step.previous as LineRange).first : Math.min(step.first, last),
      last,
      step,
    };
  });
}

function likenessOfScene({ findings, first, last, step }: Scene, view: View): string {
  // Without gh's job and step, and without the folder, which differs between platforms.
  const plain = (text: string) =>
    stableText(text.replace(/^[^\t]*\t[^\t]*\t/, '').replace(/\S*[/\\]/g, ''), true);
  const failures = findings().failures.map(
    ({ name, message }) => `${plain(name ?? '')}: ${plain(message ?? '')}`,
  );
  const lastLines = () =>
    Array.from({ length: Math.min(COMPARED_LINES, last - first + 1) }, (_, up) =>
      stableText(plain(view.text(last - up, LINE_BYTES))),
    );
  return [step?.exitCode, ...(failures.length > 0 ? [...new Set(failures)].sort() : lastLines())].join('\n');
}

/** The failures of a whole run. `which` chooses between a scene's reports and all that was found in it. */
export function findingsOfRun(jobs: JudgedJob[], which: 'reports' | 'findings'): Findings {
  const read = (scene: Scene) => (which === 'reports' ? scene.reports : scene.findings());
  const all = jobs.flatMap(({ scenes }) => scenes.map(read));
  const failures = all.flatMap((findings) => findings.failures);
  const kinds =
    all.length > 1 ? numberKinds(failures.map(({ message }) => kindOfMessage(message ?? ''))) : undefined;
  const isCounted = jobs.every(
    ({ status, scenes, failedSteps }) =>
      status === 'passed' ||
      (status === 'failed' &&
        failedSteps.length === scenes.length &&
        scenes.every((scene) => read(scene).failureCount)) ||
      (status === 'unknown' && scenes.every((scene) => read(scene).failureCount !== null)),
  );
  return {
    failures: failures.map((failure, at) => ({ ...failure, kind: kinds?.[at] ?? failure.kind })),
    failureCount: isCounted ? failures.length : null,
    isPartial: all.some(({ isPartial }) => isPartial),
    totals: all.flatMap(({ totals }) => totals),
    explained: all.flatMap(({ explained }) => explained),
  };
}
