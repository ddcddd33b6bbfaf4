// The excerpt of a failure: what the tools' reports say failed, then whatever they do not explain, and no more.
import type { Findings, LineRange } from '../../failures/failure.js';
import { sampleSizeFor, takeSample } from '../../failures/general/sample.js';
import { isCiJob } from '../../failures/general/steps.js';
import { rangesOutside } from '../../failures/ranges.js';
import type { Cost } from '../../reply/cost.js';
import { addEvidence } from '../ranking/add-evidence.js';
import type { Precedent } from '../ranking/rank.js';
import type { Selection } from '../selection.js';
import { shareOfRest } from './limits.js';
import { addReported, addTotals } from './reported.js';
import { addAftermath, addOtherErrors, sampleLeftovers } from './unexplained.js';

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

const TOTALS_SHARE = 0.15;
const AFTERMATH_SHARE = 0.2;
/** Where the reports may not be the whole story, they get a share of the room, and the ranking the rest. */
const REPORT_SHARES = { inJob: 0.45, inDoubt: 0.8 };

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
  const reported = { failures, areAll: findings.failureCount !== null };
  addTotals(
    selection,
    findings.totals.filter((line) => line >= range.first && line <= range.last),
    shareOfRest(selection, TOTALS_SHARE, limit),
  );
  if (options.reportedOnly) return addReported(selection, reported, limit);

  const unexplained = rangesOutside(range, findings.explained);
  const isJob = isCiJob(view, { first: 1, last: view.lineCount });
  if (failures.length > 0 && !isJob) {
    const reportEnd = findings.totals.reduce(
      (last, line) => Math.max(last, line),
      failures.at(-1)?.first ?? 0,
    );
    const leftovers = sampleLeftovers(view, unexplained, reportEnd);
    addAftermath(selection, leftovers, shareOfRest(selection, AFTERMATH_SHARE, limit));
    if (findings.failureCount !== null || !leftovers.hasOtherReport)
      return addReported(selection, reported, limit, (rest) => addOtherErrors(selection, leftovers, rest));
  }
  const readFrom = addReported(
    selection,
    reported,
    shareOfRest(selection, isJob ? REPORT_SHARES.inJob : REPORT_SHARES.inDoubt, limit),
  );
  // Any step of a job may have failed it, and it cannot be run again at will, so all of it is ranked.
  const sample = takeSample(view, sampleSizeFor(room.tokens), alsoAt, isJob ? [range] : unexplained);
  const bestOmitted = addEvidence(selection, sample, {
    precedent,
    limit,
    focus: isJob ? failures[0] : undefined,
  });
  return readFrom ?? bestOmitted;
}
