import type { Failure } from '../failures/general/general-reader.js';
import { describeStatus } from '../outcome.js';
import { describeRun } from '../read/output-frame.js';
import { scanWarning } from '../reply/envelope.js';
import { Frame, render } from '../reply/frame.js';
import type { StoredOutput } from '../store/stored-output.js';
import { noteLine, oneLine } from '../text/format.js';
import { withJointTrust } from '../trust/joint-trust.js';
import type { TrustClass } from '../trust/provenance.js';
import type { Comparison } from './compare.js';
import { listSections, type NumberedLine, type Section } from './listing.js';
import { describeChanges } from './match-failures.js';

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

export function reportDiff(
  newer: StoredOutput,
  older: StoredOutput,
  comparison: Comparison,
  budgetTokens: number,
): DiffReport {
  const { failures, lines } = comparison;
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

  const notes = notesOn(newer, older, comparison);
  const statuses = status === olderStatus ? `${status} both times` : `${olderStatus} → ${status}`;
  const hasFailures = Object.values(failures).some((group) => group.length > 0);
  const summary = [
    `${statuses}.`,
    ...(hasChanges ? [] : ['No changes, apart from times, ids and order.']),
    ...(hasFailures ? [`Failures: ${describeChanges(failures)}.`] : []),
  ];
  const above = [
    noteLine(summary.join(' ')),
    ...(isRoomy ? [`${describeRun(newer)} against ${describeRun(older)}.`, ...notes].map(noteLine) : []),
    ...scanWarnings([newer, older], isRoomy),
  ];

  const sections = sectionsOf(newer, older, comparison);
  const shownSections = Object.values(sections).map((section) => ({
    ...section,
    view: section.view.through(frame.outgoing),
  }));
  const { body, shown } = listSections(
    shownSections,
    frame.reserve(() => ({ above })),
  );
  const groups = Object.entries(sections).map(([name, { items, count = items.length }], at) => [
    name,
    { count, shown: shown[at]?.filter((item) => item.length > 0) },
  ]);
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

function sectionsOf(newer: StoredOutput, older: StoredOutput, { failures, lines }: Comparison) {
  const ofFailures = (
    name: string,
    { view, saved }: StoredOutput,
    group: Failure[],
    depths: Section['depths'],
  ): Section => ({
    heading: `${name}, in ${saved.call}`,
    view,
    items: group.map((failure) => failure.lines),
    depths,
  });
  const ofLines = ({ view, saved }: StoredOutput, { count, numbers }: typeof lines.added): Section => ({
    heading: `other lines only in ${saved.call}`,
    view,
    items: numbers.map((line) => [line]),
    count,
    depths: [0, 0, 1],
  });
  const changed = (side: 'newer' | 'older') => failures.changed.map((pair) => pair[side]);
  return {
    new: ofFailures('new', newer, failures.new, [2, 8, 30]),
    changed: ofFailures('changed', newer, changed('newer'), [2, 8, 12]),
    changedFrom: ofFailures('changed from', older, changed('older'), [2, 6, 8]),
    gone: ofFailures('gone', older, failures.gone, [2, 3, 4]),
    still: ofFailures('still there', newer, failures.still, [2, 3, 4]),
    added: ofLines(newer, lines.added),
    removed: ofLines(older, lines.removed),
  };
}

function notesOn(newer: StoredOutput, older: StoredOutput, { hasEveryFailure, lines }: Comparison): string[] {
  return [
    ...(hasEveryFailure
      ? []
      : ['There are too many errors to read them all, so the counts are of a sample.']),
    ...(lines.isExact ? [] : ['So many lines differ that their counts may be low.']),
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
