import { everyLine } from '../text/each-line.js';
import type { View } from '../text/view.js';
import { StableHashes } from './stable-hashes.js';

/** The lines that one run has and the other lacks. */
export interface UnmatchedLines {
  count: number;
  /** The numbers of the first ones, and of the last few. */
  numbers: number[];
}

export interface ChangedLines {
  added: UnmatchedLines;
  removed: UnmatchedLines;
  /** False when so many lines differ that some may have cancelled out. */
  isExact: boolean;
}

const MAX_NUMBERS = 2000;
const LAST_NUMBERS = 20;
const SLOT_BITS = 20;
const EXACT_UP_TO = 1000;

/**
 * Compares two outputs as bags of lines, so their order makes no difference. Each line's hash is added to a
 * fixed table for one run and subtracted for the other; what is left over marks the lines that differ.
 */
export function findChangedLines(newer: View, older: View): ChangedLines {
  const counts = new Int32Array(1 << SLOT_BITS);
  const sums = new Int32Array(1 << SLOT_BITS);
  const hashes = new StableHashes();
  const tally = (sign: number) => (slot: number, check: number) => {
    (counts[slot] as number) += sign;
    (sums[slot] as number) += sign * check;
    return true;
  };
  everyHash(newer, hashes, tally(1));
  everyHash(older, hashes, tally(-1));

  const { addedCount, removedCount, hasCancelled } = leftOver(counts, sums);
  const isExact = !hasCancelled && addedCount + removedCount <= EXACT_UP_TO;
  const locate = (view: View, sign: number, count: number): UnmatchedLines => {
    const numbers: number[] = [];
    let found = 0;
    if (count === 0) return { count, numbers };
    everyHash(view, hashes, (slot, check, line) => {
      const left = counts[slot] as number;
      // An unchanged line may share the slot, but not the sum.
      if (left * sign <= 0 || Math.imul(left, check) !== sums[slot]) return true;
      tally(-sign)(slot, check);
      if (numbers.length === MAX_NUMBERS) numbers.splice(-LAST_NUMBERS, 1);
      numbers.push(line);
      return ++found < count;
    });
    return { count, numbers };
  };
  return { added: locate(newer, 1, addedCount), removed: locate(older, -1, removedCount), isExact };
}

function leftOver(counts: Int32Array, sums: Int32Array) {
  const left = { addedCount: 0, removedCount: 0, hasCancelled: false };
  for (let slot = 0; slot < counts.length; slot++) {
    const count = counts[slot] as number;
    if (count > 0) left.addedCount += count;
    else if (count < 0) left.removedCount -= count;
    else if (sums[slot] !== 0) {
      // An added line and a removed one share the slot.
      left.addedCount++;
      left.removedCount++;
      left.hasCancelled = true;
    }
  }
  return left;
}

function everyHash(
  view: View,
  hashes: StableHashes,
  visit: (slot: number, check: number, line: number) => boolean,
): void {
  everyLine(
    view,
    (text, line) => !hashes.read(text) || visit(hashes.first >>> (32 - SLOT_BITS), hashes.second, line),
  );
}
