import { describeJobs } from '../excerpt/ci-run.js';
import { findingsOf, publicFailure, type Reports } from '../excerpt/findings.js';
import { describeStatus, succeeded } from '../outcome.js';
import { labelOf } from '../read/failure-rows.js';
import { hintText, TOOL_PREFIX } from '../reply/hints.js';
import type { Settings } from '../settings/settings.js';
import { earlierRuns, savedOutputOf } from '../store/earlier-runs.js';
import type { JournalEntry } from '../store/journal.js';
import type { Pointer } from '../store/pointer.js';
import { findByPath } from '../store/refs.js';
import type { OutputRecord } from '../store/sidecar.js';
import { openOutput, type StoredOutput } from '../store/stored-output.js';
import { formatAge, formatCount, oneLine } from '../text/format.js';
import type { View } from '../text/view.js';
import type { Provenance } from '../trust/provenance.js';
import { describeChanges, matchFailures, mayLackFailures } from './match-failures.js';
import { compareWithPass, type Novelty } from './novelty.js';

/** What earlier runs of the same command add to an excerpt. */
export interface History extends Partial<Novelty> {
  /** How this run compares with the previous one. */
  note: string;
  /** Of the runs that were read. */
  provenances: Provenance[];
}

export interface CurrentRun {
  view: View;
  record: OutputRecord;
  saved: Pointer;
  reports: Reports;
}

/** Larger outputs would take longer to compare than anyone wants to wait for an excerpt. */
const MAX_COMPARED_BYTES = 32 * 1024 * 1024;
const NAMED_NEW_FAILURES = 3;
const NAME_LENGTH = 70;

/** Undefined for a command's first run, and for a pass after a pass. */
export function consultHistory(run: CurrentRun, settings: Settings): History | undefined {
  const { view, record, saved } = run;
  const location = record.command === undefined ? undefined : findByPath(saved.path);
  if (!location) return undefined;
  const { previous, lastPass } = lastRuns(earlierRuns(location, record));
  if (!previous || (succeeded(record) && previous === lastPass)) return undefined;

  const provenances: Provenance[] = [];
  const withOutput = <T>(
    entry: JournalEntry | undefined,
    use: (output: StoredOutput) => T,
  ): T | undefined => {
    const found = entry && view.source.size <= MAX_COMPARED_BYTES && savedOutputOf(entry, location.folder);
    if (!found) return undefined;
    const output = openOutput(found, settings);
    try {
      if (output.view.source.size > MAX_COMPARED_BYTES) return undefined;
      provenances.push(output.record);
      return use(output);
    } finally {
      output.close();
    }
  };

  const novelty = succeeded(record)
    ? undefined
    : withOutput(lastPass, (passing) => compareWithPass(view.source, passing.view.source));
  const outcome =
    previous === lastPass ? 'passed' : `${record.exitCode ? 'also ' : ''}failed (exit ${previous.exitCode})`;
  const mayDiff = savedOutputOf(previous, location.folder) && saved.program !== TOOL_PREFIX;
  const sentences = [
    `The previous run, ${formatAge(previous.atMs, record.startedAtMs)} ago, ${outcome}.`,
    previous === lastPass ? allNew(run.reports) : withOutput(previous, (older) => verdict(run, older)),
    mayDiff && `See \`${hintText({ command: 'diff' }, saved)}\`.`,
  ];
  return { ...novelty, note: sentences.filter(Boolean).join(' '), provenances };
}

/** For `show --against`: the same, with an output that the caller chose. */
export function compareWithLog(run: CurrentRun, older: StoredOutput): History {
  const before = findingsOf(older.view, older.record);
  const status = before.jobs ? describeJobs(before.jobs) : describeStatus(older.record);
  const hasPassed =
    before.jobs?.every((job) => job.status === 'passed') ??
    (succeeded(older.record) ||
      (older.record.exitCode === null && before.failures.every(({ format }) => !format)));
  const sentences = [
    `Against ${older.saved.call} (${status}).`,
    verdict(run, older, before),
    `See \`${hintText({ command: 'diff' }, run.saved)} ${older.saved.ref}\`.`,
  ];
  // A log that failed too may hold the very same cause, so it plays nothing down.
  const novelty = hasPassed ? compareWithPass(run.view.source, older.view.source) : undefined;
  return { ...novelty, note: sentences.filter(Boolean).join(' '), provenances: [older.record] };
}

const allNew = ({ failureCount }: Reports) => failureCount && `Failures: ${formatCount(failureCount)} new.`;

function lastRuns(entries: Iterable<JournalEntry>): { previous?: JournalEntry; lastPass?: JournalEntry } {
  let previous: JournalEntry | undefined;
  for (const entry of entries) {
    // A run without a status is still going, or was killed.
    if (entry.exitCode !== null) previous ??= entry;
    if (entry.exitCode === 0) return { previous, lastPass: entry };
  }
  return { previous };
}

/** For example `Failures: 1 new, 1 gone, 2 still there. New: rounds the tax.` Undefined if the counts may be wrong. */
function verdict(
  { view, record, reports }: CurrentRun,
  older: StoredOutput,
  olderFindings?: Reports,
): string | undefined {
  if (reports.isPartial) return undefined;
  const findings = findingsOf(view, record, reports);
  if (mayLackFailures(findings, !succeeded(record))) return undefined;
  const before = olderFindings ?? findingsOf(older.view, older.record);
  if (
    mayLackFailures(before, !succeeded(older.record)) ||
    findings.failures.length + before.failures.length === 0
  )
    return undefined;
  const changes = matchFailures({ view, findings }, { view: older.view, findings: before });
  // With nothing old left, the excerpt names them all anyway.
  const named = changes.new.length < findings.failures.length ? changes.new.slice(0, NAMED_NEW_FAILURES) : [];
  const names = named.map((failure) => {
    const shown = publicFailure(failure, view);
    return oneLine(shown.name ?? (labelOf(shown) || `line ${shown.first}`), NAME_LENGTH);
  });
  const rest =
    changes.new.length > names.length ? ` and ${formatCount(changes.new.length - names.length)} more` : '';
  return `Failures: ${describeChanges(changes)}.${names.length > 0 ? ` New: ${names.join('; ')}${rest}.` : ''}`;
}
