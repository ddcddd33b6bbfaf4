import { describeOutcome, type Outcome } from '../outcome.js';
import type { Detail } from '../reply/frame.js';
import { type HintOptions, hintText } from '../reply/hints.js';
import type { Pointer } from '../store/pointer.js';
import { formatCount, formatSize, noteLine, oneLine, pluralize } from '../text/format.js';

export interface Totals {
  bytes: number;
  lines: number;
  shownLines: number;
  /** Nothing is cut, as when a small file is shown. */
  isWhole?: boolean;
}

export function statusLine(outcome: Outcome, { bytes, lines, shownLines, isWhole }: Totals): string {
  const size = `${pluralize(lines, 'line')}, ~${formatSize(bytes)}`;
  const verb = (count: number) => `${formatCount(count)} ${count === 1 ? 'is' : 'are'}`;
  const split = `${verb(shownLines)} below; ${verb(lines - shownLines)} not`;
  const summary = isWhole ? 'Output' : 'Output too large for the context';
  return `[spill: ${describeOutcome(outcome)}. ${summary}: ${size}. ${split}.]`;
}

export function binaryStatusLine(outcome: Outcome, bytes: number): string {
  return `[spill: ${describeOutcome(outcome)}. Output is binary, ~${formatSize(bytes)}, and is not shown.]`;
}

export interface HeaderFacts {
  status: string;
  /** Absent when nothing was saved. */
  pointer?: Pointer;
  /** Sentences on what is unusual about this output. */
  notes: string[];
  /** The options of `spill read` that open the most useful omitted place. */
  readOn?: HintOptions;
}

const NOTE_LENGTHS: Record<Detail, number> = { full: 400, short: 400, shorter: 60, bare: 0 };

/** The lines above an excerpt, ending in a blank one. A small budget gives up the hint, and then the notes. */
export function header({ status, pointer, notes, readOn }: HeaderFacts, detail: Detail): string[] {
  return [
    status,
    ...(pointer ? [`Full output: ${pointer.path}`] : []),
    ...(pointer?.ref && readOn && detail === 'full' ? [hintLine(pointer, readOn)] : []),
    ...(detail === 'bare' ? [] : notes.map((note) => noteLine(oneLine(note, NOTE_LENGTHS[detail])))),
    '',
  ];
}

function hintLine(pointer: Pointer, options: HintOptions): string {
  const read = hintText({ command: 'read', options }, pointer);
  return `Page it with \`${read}\`, or narrow it with \`${hintText({ command: 'grep', patterns: ['PATTERN'] }, pointer)}\`.`;
}
