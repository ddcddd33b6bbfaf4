import type { FailureBlock } from '../../failures/general/blocks.js';
import type { Line } from '../../failures/general/lines.js';
import type { Sample } from '../../failures/general/sample.js';
import { declaresFailure } from '../../failures/general/signals.js';
import { formatCount, oneLine } from '../../text/format.js';
import type { Selection } from '../selection.js';

const FLOOD_COUNT = 25;
const KEPT_OF_FLOOD = 3;
const MIN_NOTED_COUNT = 5;
const MAX_NOTES = 3;
const QUOTE_LENGTH = 48;
/** A kind as short as `FAILED` or `1)` says nothing of what recurs. */
const MIN_TELLING_LENGTH = 12;

/** Takes all worth from a flood of near-identical failures, but for its first few. True if there was one. */
export function foldFloods(
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
  values: Float64Array,
): boolean {
  const alike = new Map<number, FailureBlock[]>();
  for (const block of blocks) {
    // The second line counts too, since many different failures open with the same words.
    const second = block.last > block.head ? (lines[block.head + 1] as Line).fingerprint : 0;
    const key = (lines[block.head] as Line).fingerprint ^ (second >>> 1);
    if (!alike.get(key)?.push(block)) alike.set(key, [block]);
  }
  const floods = [...alike.values()].filter((group) => group.length >= FLOOD_COUNT);
  for (const { head, last } of floods.flatMap((group) => group.slice(KEPT_OF_FLOOD)))
    values.fill(0, head, last + 1);
  return floods.length > 0;
}

/** Says how often the commonest of the chosen errors occur in the whole output. */
export function noteRepeats(
  selection: Selection,
  { lines, tailStart, earlierCounts, countedAll }: Sample,
): void {
  const kinds = new Map<string, { count: number; shown: Line[] }>();
  for (const line of lines) {
    if (!declaresFailure(line.traits) || line.kind.length < MIN_TELLING_LENGTH) continue;
    const kind = kinds.get(line.kind) ?? { count: earlierCounts.get(line.kind) ?? 0, shown: [] };
    kinds.set(line.kind, kind);
    if (line.number >= tailStart) kind.count++;
    if (selection.has(line.number)) kind.shown.push(line);
  }
  const repeated = [...kinds.values()]
    .filter(({ count, shown }) => shown.length > 0 && count >= Math.max(MIN_NOTED_COUNT, shown.length * 2))
    .sort((a, b) => b.count - a.count);
  for (const { count, shown } of repeated.slice(0, MAX_NOTES))
    selection.addNote((shown[0] as Line).number, repeatNote((shown[0] as Line).text, count, countedAll));
}

export function repeatNote(text: string, count: number, isExact: boolean): string {
  const errorWordAt = text.search(/\b(?:err|fail|fatal)/i);
  const fromErrorWord =
    text.length - errorWordAt < 2 * MIN_TELLING_LENGTH ? text : text.slice(Math.max(0, errorWordAt));
  return `${isExact ? '' : 'at least '}${formatCount(count)} in all like "${oneLine(fromErrorWord, QUOTE_LENGTH)}"`;
}
