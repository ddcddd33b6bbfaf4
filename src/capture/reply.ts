import { compareWithLog, consultHistory } from '../compare/history.js';
import { bestEffort } from '../errors.js';
import { composeExcerpt, type Excerpt, type ExcerptRequest } from '../excerpt/compose.js';
import { publicFailure, reportsOf } from '../excerpt/findings.js';
import type { Findings } from '../failures/failure.js';
import type { Outcome } from '../outcome.js';
import { outgoingFilter } from '../reply/outgoing.js';
import type { Settings } from '../settings/settings.js';
import type { Pointer } from '../store/pointer.js';
import type { OutputRecord } from '../store/sidecar.js';
import type { StoredOutput } from '../store/stored-output.js';
import { View } from '../text/view.js';
import { withJointTrust } from '../trust/joint-trust.js';
import type { Provenance } from '../trust/provenance.js';
import type { StreamName } from './capture.js';
import { packingNote } from './logs/packing.js';

export interface OutputChunk {
  stream: StreamName;
  bytes: Buffer;
}

/** What to show for an output, and the same as data. */
export interface Reply
  extends Omit<Excerpt, 'layout'>,
    Partial<Pick<Excerpt, 'layout'>>,
    Outcome,
    Provenance {
  /** False when the output fitted: `text` is then all of it, and `parts` is empty. */
  spilled: boolean;
  /** Null when nothing was saved. */
  path: string | null;
  session: string;
  call: string | null;
  command?: string;
  /** The exact bytes of trusted output that fitted, by the stream that they came from. */
  chunks?: OutputChunk[];
}

const OUTCOME_KEYS = ['state', 'exitCode', 'signal', 'durationMs', 'command'] as const;
const TRUST_KEYS = ['producerTrustClass', 'source', 'sensitivity'] as const;
const RECORD_KEYS = [
  ...OUTCOME_KEYS,
  ...TRUST_KEYS,
  'imperativePatternsPresent',
  'imperativeFindings',
] as const;
type RecordFields = Pick<OutputRecord, (typeof RECORD_KEYS)[number]>;

/** The fields of a reply that come from the output's record. Keys without a value are left out. */
export function recordFields(record: OutputRecord): RecordFields {
  const present = RECORD_KEYS.filter((key) => record[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, record[key]])) as RecordFields;
}

/** An output that is ready to be excerpted. */
export interface Recording extends Pick<ExcerptRequest, 'view' | 'unsavedMiddle'> {
  record: OutputRecord;
  saved?: Pointer & { call: string; session?: string };
  /** The output to compare it with, in place of its command's earlier runs. */
  against?: StoredOutput;
}

export function placeFields(
  saved: Recording['saved'],
  settings: Settings,
): Pick<Reply, 'path' | 'session' | 'call'> {
  return {
    path: saved?.path ?? null,
    session: saved?.session ?? settings.session,
    call: saved?.call ?? null,
  };
}

export function excerptReply(output: Recording, settings: Settings): Reply {
  const { view, saved, unsavedMiddle, against } = output;
  const { budgetTokens, budgetBytes, headPercent } = settings;
  const reports = reportsOf(view, output.record, unsavedMiddle !== undefined);
  const run = saved && { view, record: output.record, saved, reports };
  const fromEarlierRuns = () =>
    run && headPercent === undefined ? bestEffort(() => consultHistory(run, settings)) : undefined;
  const history = run && against ? compareWithLog(run, against) : fromEarlierRuns();
  const record = withJointTrust(output.record, history?.provenances ?? []);
  const excerpt = composeExcerpt({
    ...{ view, unsavedMiddle, reports, history, budgetTokens, budgetBytes, headPercent },
    outcome: record,
    provenance: record,
    stderrRanges: record.stderrRanges,
    pointer: saved,
    notes: [record.notes ?? [], packingNote(view.source, saved) ?? [], history?.note ?? []].flat(),
  });
  return { spilled: true, ...recordFields(record), ...placeFields(saved, settings), ...excerpt };
}

/** Completes the reply for output that fitted. Its failures are read only if someone asks, so that a small run pays nothing. */
export function withFailures(reply: Omit<Reply, 'failureCount' | 'failures'>, output: Buffer): Reply {
  let view: View | undefined;
  let reports: Findings | undefined;
  const read = () => {
    view ??= View.of(output).through(outgoingFilter(reply));
    reports ??= reportsOf(view, reply);
    return reports;
  };
  return {
    ...reply,
    get failureCount() {
      return read().failureCount;
    },
    get failures() {
      return read().failures.map((failure) => publicFailure(failure, view as View));
    },
  };
}
