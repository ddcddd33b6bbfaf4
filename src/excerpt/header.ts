import { describeOutcome, type Outcome } from '../outcome.js';
import type { Detail } from '../reply/frame.js';
import { type Hint, type HintOptions, hintText } from '../reply/hints.js';
import type { Pointer } from '../store/pointer.js';
import { formatCount, formatSize, noteLine, oneLine, pluralize } from '../text/format.js';

export interface Totals {
  bytes: number;
  lines: number;
  shownLines: number;
  /** Some of the lines are shown in part. */
  hasCuts?: boolean;
  /** For a CI run's log: how its jobs ended. */
  jobs?: string;
  /** Present if there are failures, and their number is sure. */
  failures?: { count: number; kinds: number };
}

/** For example `[spill: exit 1 after 2.9s: 39 failures of 4 kinds. Output: 4,972 lines, ~202KB. 34 are below; 4,938 are not.]` */
export function statusLine(
  outcome: Outcome,
  { bytes, lines, shownLines, hasCuts, failures, jobs }: Totals,
): string {
  const verb = (count: number) => `${formatCount(count)} ${count === 1 ? 'is' : 'are'}`;
  const whole = hasCuts ? 'Long lines are cut' : 'Nothing is left out';
  const split = shownLines < lines ? `${verb(shownLines)} below; ${verb(lines - shownLines)} not` : whole;
  const kinds = failures && failures.count > 1 ? ` of ${pluralize(failures.kinds, 'kind')}` : '';
  const verdict = failures ? `: ${pluralize(failures.count, 'failure')}${kinds}` : '';
  const status = [...(jobs && outcome.state === 'unknown' ? [] : [describeOutcome(outcome)]), jobs ?? []]
    .flat()
    .join('. ');
  return noteLine(
    `${status}${verdict}. Output: ${pluralize(lines, 'line')}, ~${formatSize(bytes)}. ${split}.`,
  );
}

export function binaryStatusLine(outcome: Outcome, bytes: number): string {
  return noteLine(`${describeOutcome(outcome)}. Output is binary, ~${formatSize(bytes)}, and is not shown.`);
}

export interface HeaderFacts {
  status: string;
  /** Absent when nothing was saved. */
  pointer?: Pointer;
  /** Sentences on what is unusual about this output. */
  notes: string[];
  /** The options of `spill read` that open the most useful omitted place. */
  readOn?: HintOptions;
  /** Whether to point to `spill failures`, and whether that is all the advice that the budget is worth. */
  listing?: 'too' | 'alone';
}

const NOTE_LENGTHS: Record<Detail, number> = { full: 400, short: 400, shorter: 60, bare: 0 };

/** The lines above an excerpt, ending in a blank one. A small budget gives up the hint, and then the notes. */
export function header({ status, pointer, notes, readOn, listing }: HeaderFacts, detail: Detail): string[] {
  return [
    status,
    ...(pointer ? [`Full output: ${pointer.path}`] : []),
    ...(pointer?.ref && readOn && detail === 'full' ? [hintLine(pointer, readOn, listing)] : []),
    ...(detail === 'bare' ? [] : notes.map((note) => noteLine(oneLine(note, NOTE_LENGTHS[detail])))),
    '',
  ];
}

function hintLine(pointer: Pointer, options: HintOptions, listing: HeaderFacts['listing']): string {
  const quoted = (hint: Hint) => `\`${hintText(hint, pointer)}\``;
  const list = `List the failures with ${quoted({ command: 'failures' })}.`;
  const page = `Page it with ${quoted({ command: 'read', options })}, or narrow it with ${quoted({ command: 'grep', patterns: ['PATTERN'] })}.`;
  return listing === 'alone' ? list : listing ? `${page} ${list}` : page;
}
