// Which of an output's lines are read for failures, given how its producer ended and what sort of output it is.
import { readJobs, savedLogsOf } from '../failures/ci/jobs.js';
import { findingsOfRun, type JudgedJob, judgeJob } from '../failures/ci/run.js';
import type { Failure, Findings, LineRange } from '../failures/failure.js';
import { readFailures } from '../failures/failures.js';
import { readReports } from '../failures/reports.js';
import { type Outcome, succeeded } from '../outcome.js';
import { cleanText } from '../text/clean.js';
import { expectLongOutput } from '../text/long-output.js';
import type { UnsavedMiddle, View } from '../text/view.js';
import { kindOfOutput } from './routine/kind-of-output.js';
import { latestRound } from './routine/rounds.js';
import { trueLine } from './unsaved-middle.js';

/** What the tools' own reports say. For a CI run, those in the steps that failed. */
export interface Reports extends Findings {
  jobs?: JudgedJob[];
}

type Ended = Outcome & { extras?: Record<string, unknown> };

/** In a larger output, reports are looked for only near the end, and the quick search finds the other errors. */
const WHOLLY_READ_BYTES = 64 * 1024 * 1024;
const END_BYTES = 4 * 1024 * 1024;
const NO_REPORTS: Reports = { failures: [], failureCount: null, totals: [], explained: [] };

/** `isPartial` is for a view that lacks some of the output. */
export function reportsOf(view: View, record: Ended, isPartial = false): Reports {
  expectLongOutput();
  const hasFailed = record.exitCode !== null && !succeeded(record);
  const jobs = isPartial ? undefined : jobsOf(view, record, hasFailed);
  if (jobs) return { ...findingsOfRun(jobs, 'reports'), jobs };

  const { size } = view.source;
  const isHuge = size > WHOLLY_READ_BYTES;
  const range = currentRange(view, record);
  let reports: Findings | undefined;
  const read = () => {
    reports ??= readReports(
      view,
      isHuge ? { ...range, first: Math.max(range.first, view.lineAt(size - END_BYTES)) } : range,
    );
    return reports;
  };
  // A manual or a test's source may quote a report.
  if (kindOfOutput(view, record, read) === 'quoted') return NO_REPORTS;
  if (isPartial || isHuge) return { ...read(), failureCount: null, isPartial: true };
  // A report of no failures cannot vouch for a command that failed.
  return hasFailed && read().failureCount === 0 ? { ...read(), failureCount: null } : read();
}

/** The reports' failures or, for a run that did not succeed and has none, the general reader's. */
export function findingsOf(view: View, record: Ended, reports = reportsOf(view, record)): Reports {
  const { jobs } = reports;
  if (jobs) return { ...findingsOfRun(jobs, 'findings'), jobs };
  return succeeded(record) || reports === NO_REPORTS
    ? reports
    : readFailures(view, currentRange(view, record), reports);
}

/** A watcher's earlier rounds are history. */
function currentRange(view: View, { state }: Outcome): LineRange {
  return (state === 'running' && latestRound(view)) || { first: 1, last: view.lineCount };
}

function jobsOf(view: View, record: Ended, hasFailed: boolean): JudgedJob[] | undefined {
  const jobs = readJobs(view, savedLogsOf(record.extras, view), hasFailed);
  // If the command failed and no job did, its trouble is its own.
  if (hasFailed && !jobs?.some(({ status }) => status === 'failed')) return undefined;
  return jobs?.map((job) => judgeJob(job, view));
}

/** A failure as callers get it: the documented fields, with their text fit to be shown. */
export function publicFailure(failure: Failure, { outgoing }: View, middle?: UnsavedMiddle): Failure {
  const { name, message, file, line, first, last, kind } = failure;
  // JSON's escapes decode to anything, so the text is cleaned again.
  const shown = (text: string | null) =>
    text && outgoing(/[\0-\x09\x0b-\x1f\x7f-\x9f]/.test(text) ? cleanText(text) : text);
  return {
    name: shown(name),
    message: shown(message),
    file: shown(file),
    line,
    first: trueLine(first, middle),
    last: trueLine(last, middle),
    kind,
  };
}
