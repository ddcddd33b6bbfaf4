// The excerpt of a failure: what the tools' reports say failed, then whatever they do not explain, and no more.
import type { Findings, LineRange } from '../../failures/failure.js';
import { rangesOutside } from '../../failures/general/ranges.js';
import { sampleSizeFor, takeSample } from '../../failures/general/sample.js';
import { isCiJob } from '../../failures/general/steps.js';
import type { Cost } from '../../reply/cost.js';
import { addEvidence } from '../ranking/add-evidence.js';
import type { Precedent } from '../ranking/rank.js';
import type { Selection } from '../selection.js';
import { shareOfRest } from './limits.js';
import { addReported, addTotals } from './reported.js';
import { addAftermath, addStrayErrors, sampleLeftovers } from './unexplained.js';

export interface FailingOptions {
  /** The lines to choose from, such as one job of a CI run. */
  range?: LineRange;
  /** What the selection may have spent in all afterwards. */
  limit?: Cost;
  /** For a command that exited 0: only what the reports say, since other errors did it no harm. */
  reportedOnly?: boolean;
  /** What an earlier, passing run says of each line. */
  precedent?: Precedent;
  /** Lines to read round, wherever they are. */
  alsoAt?: number[];
}

/** Where a report may not be the whole story, it gets this share, and the ranking the rest. */
const DOUBTFUL_REPORT_SHARE = 0.75;
const JOB_REPORT_SHARE = 0.45;

/** Adds the lines that say what failed. Returns the line to read on from, if one stands out. */
export function addFailures(
  selection: Selection,
  findings: Findings,
  options: FailingOptions = {},
): number | undefined {
  const { view, room } = selection;
  const { range = { first: 1, last: view.lineCount }, limit = room, precedent, alsoAt } = options;
  if (range.last < range.first) return undefined;
  const failures = findings.failures.filter(
    ({ format, first }) => format && first >= range.first && first <= range.last,
  );
  addTotals(
    selection,
    findings.totals.filter((line) => line >= range.first && line <= range.last),
    shareOfRest(selection, 0.3, limit),
  );
  if (options.reportedOnly) return addReported(selection, failures, limit);

  const unexplained = rangesOutside(range, findings.explained);
  const isJob = isCiJob(view, range);
  if (failures.length > 0 && findings.failureCount !== null && !isJob) {
    const leftovers = sampleLeftovers(view, unexplained);
    const reportEnd = findings.totals.reduce(
      (last, line) => Math.max(last, line),
      failures.at(-1)?.first ?? 0,
    );
    addAftermath(selection, leftovers, reportEnd, shareOfRest(selection, 0.2, limit));
    return addReported(selection, failures, limit, () => addStrayErrors(selection, leftovers, limit));
  }
  const readFrom = addReported(
    selection,
    failures,
    shareOfRest(selection, isJob ? JOB_REPORT_SHARE : DOUBTFUL_REPORT_SHARE, limit),
  );
  // A job has many steps and cannot be run again at will, so its reports compete for the rest of the room too.
  const sample = takeSample(view, sampleSizeFor(room.tokens), alsoAt, isJob ? [range] : unexplained);
  const bestOmitted = addEvidence(selection, sample, precedent, limit);
  return readFrom ?? bestOmitted;
}
