// The excerpt of a CI run: which jobs failed, in which step, and why.

import type { Job } from '../failures/ci/job.js';
import { isTroubled, type JudgedJob, likenessOf } from '../failures/ci/run.js';
import { groupBy } from '../group-by.js';
import { addCost, type Cost, NO_COST } from '../reply/cost.js';
import { formatCount, oneLine, pluralize } from '../text/format.js';
import type { View } from '../text/view.js';
import type { Choice } from './choose.js';
import { addFailures, type FailingOptions } from './failing/failing.js';
import { lineAllowanceOf } from './head-and-tail.js';
import { addLastFrame } from './routine/replies.js';
import type { Selection } from './selection.js';

const ORDER: Job['status'][] = ['failed', 'cut off', 'unknown', 'cancelled', 'passed'];
const LABELS: Record<Job['status'], string> = {
  failed: 'failed',
  'cut off': 'cut off',
  unknown: 'of unknown status',
  cancelled: 'cancelled',
  passed: 'passed',
};
/** One failed step may take this share of the room, and the list of jobs that. */
const CAUSE_SHARE = 0.42;
const ROSTER_SHARE = 0.35;
const SPARE_TOKENS = 1200;
const MAX_CAUSES = 6;
const MOST_NAMES = { troubled: 12, calm: 6 };
const NAME_LENGTH = 80;
const LAST_LINES = 5;
const FRAME_SHARE = 0.6;

/** For the status line: `CI job failed`, or `CI run: 2 failed, 28 passed`. */
export function describeJobs(jobs: Job[]): string {
  const [only] = jobs;
  if (jobs.every(({ status }) => status === 'unknown')) return pluralize(jobs.length, 'log');
  if (only && jobs.length === 1)
    return only.status === 'cut off' ? 'CI job, cut off before its end' : `CI job ${only.status}`;
  const counts = ORDER.map((status) => ({
    status,
    count: jobs.filter((job) => job.status === status).length,
  }));
  const parts = counts.flatMap(({ status, count }) =>
    count > 0 ? `${formatCount(count)} ${LABELS[status]}` : [],
  );
  return `CI run of ${pluralize(jobs.length, 'job')}, ${parts.join(', ')}`;
}

/** Lists the jobs, then shows each way of failing once. Returns the line to read on from. */
export function addRun(
  selection: Selection,
  jobs: JudgedJob[],
  { outcome, history = {} }: Pick<Choice, 'outcome' | 'history'>,
): number | undefined {
  const groups = groupAlike(jobs, selection.view);
  const rosterLimit = addCost(selection.spent, selection.room, jobs.length > 1 ? ROSTER_SHARE : 1);
  const unlisted = groups
    .filter((group) => !selection.addRemark(0, rosterRow(group, jobs.length > 1), rosterLimit))
    .flat();
  if (unlisted.length > 0)
    selection.addRemark(0, `and ${pluralize(unlisted.length, 'more job')}; raise --budget to list them`);

  const examples = groups.map((group) => group[0] as JudgedJob);
  const troubled = examples.filter(isTroubled);
  const causes = troubled.slice(0, MAX_CAUSES);
  // A small budget is all for the cause, and so is the reply to a command that itself failed.
  const isTriage = selection.room.tokens > SPARE_TOKENS && (jobs.length > 1 || !outcome.exitCode);
  const readFroms = causes.map((job, at) => {
    const share = addCost(NO_COST, selection.left, 1 / (causes.length - at));
    const most = addCost(NO_COST, selection.room, CAUSE_SHARE * job.scenes.length);
    const limit = addCost(selection.spent, isTriage && most.tokens < share.tokens ? most : share);
    if (causes.length > 1)
      selection.addRemark(Math.max(1, (job.scenes[0]?.first ?? job.first) - 1), `in ${nameOf(job)}:`, limit);
    return addCause(selection, job, limit, history);
  });
  // With no failure to explain, what is left to say is where each job stopped.
  const stopped = examples.filter(
    ({ status }) => status === 'cut off' || (troubled.length === 0 && status !== 'passed'),
  );
  for (const { lastStep, last, status } of stopped.slice(0, MAX_CAUSES)) {
    const end = status === 'cancelled' ? lastStep.last : last;
    for (let line = end; line > Math.max(0, end - LAST_LINES); line--)
      selection.add(line, lineAllowanceOf(selection));
    if (end === selection.view.lineCount)
      addLastFrame(selection, addCost(selection.spent, selection.left, FRAME_SHARE));
  }
  return readFroms[0] ?? causes[0]?.scenes[0]?.first;
}

function addCause(
  selection: Selection,
  { scenes }: JudgedJob,
  limit: Cost,
  history: FailingOptions,
): number | undefined {
  return scenes
    .map(({ step, reports, first, last }, at) => {
      // What one step leaves unspent goes to the next.
      const share = 1 / (scenes.length - at);
      const own = addCost(selection.spent, addCost(limit, selection.spent, -1), share);
      for (const line of step?.verdicts.slice(-2) ?? []) selection.add(line, lineAllowanceOf(selection), own);
      return addFailures(selection, reports, { ...history, range: { first, last }, limit: own });
    })
    .at(0);
}

/** The worst first, and within a status the largest group. A log that shows no trouble is like any other of its status. */
function groupAlike(jobs: JudgedJob[], view: View): JudgedJob[][] {
  const mayDiffer = jobs.filter(isTroubled).length > 1;
  const groups = groupBy(jobs, (job) =>
    mayDiffer && isTroubled(job) ? likenessOf(job, view) : `${job.status} ${isTroubled(job)}`,
  );
  const rank = ([job]: JudgedJob[]) => ORDER.indexOf((job as JudgedJob).status);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || b.length - a.length);
}

/** `failed: "e2e", in step "Run tests", exit 1, 3 failures, lines 90-160`, or `passed: "lint", "unit"`. */
function rosterRow(group: JudgedJob[], hasOthers: boolean): string {
  const job = group[0] as JudgedJob;
  const most = job.status === 'failed' ? MOST_NAMES.troubled : MOST_NAMES.calm;
  const more = group.length > most ? ` and ${formatCount(group.length - most)} more` : '';
  const names = group.slice(0, most).map(nameOf).join(', ') + more;
  const quoted = (name: string | null) => (name === null ? [] : [`in step "${oneLine(name, NAME_LENGTH)}"`]);
  const steps = job.scenes.flatMap(({ step, reports }) => {
    if (!step) return [];
    const status = step.exitCode === null ? [] : [`exit ${step.exitCode}`];
    const count = reports.failureCount ? [pluralize(reports.failureCount, 'failure')] : [];
    return [
      ...quoted(step.name),
      ...status,
      ...count,
      `lines ${Math.min(step.first, step.last)}-${step.last}`,
    ].join(', ');
  });
  const where =
    job.status === 'failed'
      ? steps
      : group.length === 1 && job.status !== 'passed'
        ? quoted(job.lastStep.name)
        : [];
  const alike = job.status === 'failed' && group.length > 1 ? ' in the same way' : '';
  const facts = [...(hasOthers || job.name !== null ? [names] : []), ...where].join('; ');
  return `${LABELS[job.status]}${alike}${facts && `: ${facts}`}`;
}

function nameOf({ name, first }: Job): string {
  return name === null ? `the job at line ${first}` : `"${oneLine(name, NAME_LENGTH)}"`;
}
