import { describeOutcome, type Outcome } from '../outcome.js';
import type { Pointer } from '../store/pointer.js';
import { formatCount, formatSize, pluralize } from '../text/format.js';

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

export function pathLine({ path }: Pointer): string {
  return `Full output: ${path}`;
}

/** `where` is the `spill read` option that opens the most useful omitted place. */
export function readHint({ ref, program }: Pointer, where: string): string {
  return `Page it with \`${program} read ${ref} ${where}\`, or narrow it with \`${program} grep PATTERN ${ref}\`.`;
}
