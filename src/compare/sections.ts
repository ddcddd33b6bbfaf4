import { publicFailure } from '../excerpt/findings.js';
import { detailsOf } from '../failures/details.js';
import type { ExplainedFailure } from '../failures/failure.js';
import { byKind, describeFailure, labelOf } from '../read/failure-rows.js';
import type { TextFilter } from '../text/view.js';
import type { UnmatchedLines } from './changed-lines.js';
import type { ComparedRun, Comparison } from './compare.js';
import type { Section } from './listing.js';

const LINE_BYTES = 240;
const DETAIL_LINES = 5;
/** The reader has seen these failures, so a few names are enough to recall them. */
const MOST_RECALLED = 10;
/** Beside a change in the failures, the rest is mostly its consequence. */
const MOST_INCIDENTAL_LINES = 3;

/** What a diff lists, in order. New failures are explained; those that the reader has seen are only named. */
export function sectionsOf({ newer, older, failures, lines }: Comparison, outgoing: TextFilter) {
  const ofFailures = (
    name: string,
    run: ComparedRun,
    group: ExplainedFailure[],
    depth: 'named' | 'by kind' | 'each',
  ): Section => {
    const view = run.view.through(outgoing);
    const examples = new Set(
      depth === 'by kind'
        ? new Map(
            byKind(group)
              .reverse()
              .map((one) => [one.kind, one]),
          ).values()
        : [],
    );
    const items = [...byKind([...examples]), ...group.filter((one) => !examples.has(one))];
    const at = (item: number) => items[item] as ExplainedFailure;
    const isExplained = (item: number) => depth === 'each' || item < examples.size;
    return {
      heading: `${name}, in ${run.saved.call}`,
      count: items.length,
      most: Math.min(items.length, depth === 'named' ? MOST_RECALLED : items.length),
      row(item) {
        const failure = publicFailure(at(item), view);
        return {
          line: failure.first,
          text: failure.name === null ? describeFailure(failure) : labelOf(failure),
        };
      },
      details: (item) =>
        isExplained(item) && (at(item).name !== null || at(item).last > at(item).first)
          ? detailsOf(at(item), view, DETAIL_LINES)
          : [],
    };
  };
  const failuresDiffer = failures.new.length + failures.changed.length + failures.gone.length > 0;
  const ofLines = (
    { view, saved }: ComparedRun,
    { count, numbers }: UnmatchedLines,
    mostBeside: number,
  ): Section => ({
    heading: `other lines only in ${saved.call}`,
    count,
    most: Math.min(numbers.length, failuresDiffer ? mostBeside : count),
    row(item) {
      // A run's last words are its totals, or its crash.
      const line = (failuresDiffer ? numbers.slice(-mostBeside) : numbers)[item] as number;
      return { line, text: outgoing(view.text(line, LINE_BYTES)) };
    },
  });
  const changed = (side: 'newer' | 'older') => failures.changed.map((pair) => pair[side]);
  return {
    new: ofFailures('new', newer, failures.new, 'by kind'),
    changed: ofFailures('changed', newer, changed('newer'), 'each'),
    changedFrom: ofFailures('changed from', older, changed('older'), 'each'),
    gone: ofFailures('gone', older, failures.gone, 'named'),
    still: ofFailures('still there', newer, failures.still, 'named'),
    added: ofLines(newer, lines.added, MOST_INCIDENTAL_LINES),
    removed: ofLines(older, lines.removed, 0),
  };
}
