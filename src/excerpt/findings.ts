import type { Failure, Findings, LineRange } from '../failures/failure.js';
import { readFailures } from '../failures/failures.js';
import { readReports } from '../failures/reports.js';
import { type Outcome, succeeded } from '../outcome.js';
import { cleanText } from '../text/clean.js';
import type { UnsavedMiddle, View } from '../text/view.js';
import { latestRound } from './routine/rounds.js';
import { trueLine } from './unsaved-middle.js';

/** Searching takes as long as capturing, which a command that succeeded should not pay without limit. */
const MAX_SUCCESS_BYTES = 64 * 1024 * 1024;

/** The lines that a reply's failures are read from. */
export function rangeToJudge(view: View, outcome: Outcome): LineRange {
  const round = outcome.state === 'running' ? latestRound(view) : undefined;
  if (round) return round;
  const unreadBytes = succeeded(outcome) ? view.source.size - MAX_SUCCESS_BYTES : 0;
  return { first: unreadBytes > 0 ? view.lineAt(unreadBytes) : 1, last: view.lineCount };
}

/** What the tools' own reports say of a run. `isPartial` is for a view that lacks some of the output. */
export function reportsOf(view: View, outcome: Outcome, isPartial = false): Findings {
  const range = rangeToJudge(view, outcome);
  const findings = readReports(view, range);
  // A report of no failures cannot vouch for a command that failed, nor any report for one that was cut short.
  const isContradicted = findings.failureCount === 0 && outcome.exitCode !== null && !succeeded(outcome);
  return isPartial || isContradicted || (range.first > 1 && succeeded(outcome))
    ? { ...findings, failureCount: null }
    : findings;
}

/** The reports' failures or, for a run that did not succeed and has none, the general reader's. */
export function findingsOf(view: View, outcome: Outcome, reports = reportsOf(view, outcome)): Findings {
  return succeeded(outcome) ? reports : readFailures(view, rangeToJudge(view, outcome), reports);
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
