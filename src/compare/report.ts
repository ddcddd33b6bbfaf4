import type { NumberedLine } from '../failures/details.js';
import { describeStatus, succeeded } from '../outcome.js';
import { describeRun } from '../read/output-frame.js';
import { scanWarning } from '../reply/envelope.js';
import { Frame, render } from '../reply/frame.js';
import type { StoredOutput } from '../store/stored-output.js';
import { noteLine, oneLine } from '../text/format.js';
import { withJointTrust } from '../trust/joint-trust.js';
import type { TrustClass } from '../trust/provenance.js';
import type { ComparedRun, Comparison } from './compare.js';
import { listSections } from './listing.js';
import { describeChanges, mayLackFailures } from './match-failures.js';
import { sectionsOf } from './sections.js';

/** How many there are, and the lines of those that the budget had room for. */
export interface DiffGroup {
  count: number;
  shown: NumberedLine[][];
}

export interface DiffReport {
  /** The whole reply, within the budget. */
  text: string;
  /** The less trusted of the two runs' classes. */
  producerTrustClass?: TrustClass;
  /** False if the runs differ only in times, ids, positions and order. */
  hasChanges: boolean;
  /** The lines of `gone` and `changedFrom` are the older run's. */
  failures: Record<'new' | 'changed' | 'changedFrom' | 'gone' | 'still', DiffGroup>;
  /** Lines outside the failures. Those `removed` are the older run's. */
  otherLines: Record<'added' | 'removed', DiffGroup>;
  notes: string[];
}

export function reportDiff(comparison: Comparison, budgetTokens: number): DiffReport {
  const { newer, older, failures, lines } = comparison;
  const { producerTrustClass } = withJointTrust(newer.record, [older.record]);
  const frame = new Frame(budgetTokens, { producerTrustClass });
  const [status, olderStatus] = [describeStatus(newer.record), describeStatus(older.record)];
  const differences =
    failures.new.length +
    failures.changed.length +
    failures.gone.length +
    lines.added.count +
    lines.removed.count;
  const hasChanges = differences > 0 || status !== olderStatus;
  const { isRoomy } = frame;

  const notes = notesOn(comparison);
  const statuses = status === olderStatus ? `${status} both times` : `${olderStatus} → ${status}`;
  const hasFailures = Object.values(failures).some((group) => group.length > 0);
  const isPartial = newer.findings.isPartial || older.findings.isPartial;
  const summary = [
    `${statuses}.`,
    ...(hasChanges ? [] : ['No changes, apart from times, ids and order.']),
    ...(hasFailures
      ? [`${isPartial ? 'Of the failures that were read' : 'Failures'}: ${describeChanges(failures)}.`]
      : []),
  ];
  const above = [
    noteLine(summary.join(' ')),
    ...(isRoomy ? [`${describeRun(newer)} against ${describeRun(older)}.`, ...notes].map(noteLine) : []),
    ...scanWarnings([newer, older], isRoomy),
  ];

  const sections = sectionsOf(comparison, frame.outgoing);
  const { body, shown } = listSections(
    Object.values(sections),
    frame.reserve(() => ({ above })),
  );
  const groups = Object.entries(sections).map(([name, { count }], at) => [name, { count, shown: shown[at] }]);
  const { added, removed, ...failureGroups } = Object.fromEntries(groups) as Record<
    keyof typeof sections,
    DiffGroup
  >;
  return {
    text: render(frame.layOut({ above }, body)),
    producerTrustClass,
    hasChanges,
    failures: failureGroups,
    otherLines: { added, removed },
    notes,
  };
}

function notesOn({ newer, older, failures, lines }: Comparison): string[] {
  const doubt = ({ findings, record, saved }: ComparedRun, seeming: 'new' | 'gone') => {
    if (failures[seeming].length === 0 || !mayLackFailures(findings, !succeeded(record))) return [];
    return findings.isPartial
      ? `${saved.call} is too large to read every failure, so one that seems ${seeming} may be there all the same.`
      : `${saved.call} has no whole report, so a failure that seems ${seeming} may only not have been reached there.`;
  };
  return [
    ...[doubt(newer, 'gone'), doubt(older, 'new')].flat(),
    ...(lines.isExact || failures.new.length + failures.gone.length > 0
      ? []
      : ['So many lines differ that their counts may be low.']),
    ...[newer, older].flatMap(
      ({ saved, record }) =>
        record.notes?.slice(0, 1).map((note) => `${saved.call}: ${oneLine(note, 120)}`) ?? [],
    ),
  ];
}

/** Each run's own warning, since its line numbers are that run's. */
function scanWarnings(runs: StoredOutput[], isRoomy: boolean): string[] {
  return runs
    .filter(({ record }) => record.imperativePatternsPresent)
    .slice(0, isRoomy ? runs.length : 1)
    .map(({ record, saved }) => scanWarning(record, saved.call));
}
