import { addCost, type Cost, NO_COST } from '../reply/cost.js';
import type { Selection } from './selection.js';

export const DEFAULT_HEAD_PERCENT = 65;
/** No one line may crowd out the others. */
const LINE_SHARE = 1 / 8;
/** In a small budget, a few whole lines say more than many cut ones. */
const ORDINARY_LINE_TOKENS = 40;
const MAX_LINE_SHARE = 1 / 2;

/** Spends what is left on the first and the last lines. Either end may use what the other cannot. */
export function addHeadAndTail(selection: Selection, headPercent: number): void {
  const tailLimit = addCost(selection.spent, selection.left, 1 - headPercent / 100);
  addEnd(selection, 'tail', tailLimit);
  if (headPercent > 0) addEnd(selection, 'head', selection.room);
  if (headPercent < 100) addEnd(selection, 'tail', selection.room);
}

/** Adds lines from one end inwards, until the total would pass `limit`. */
export function addEnd(selection: Selection, end: 'head' | 'tail', limit: Cost): void {
  const { lineCount } = selection.view;
  const lineAllowance = lineAllowanceOf(selection);
  for (let taken = 0; taken < lineCount; taken++) {
    if (!selection.add(end === 'head' ? taken + 1 : lineCount - taken, lineAllowance, limit)) return;
  }
}

export function lineAllowanceOf(selection: Selection): Cost {
  const { room } = selection;
  return addCost(
    NO_COST,
    room,
    Math.min(MAX_LINE_SHARE, Math.max(LINE_SHARE, ORDINARY_LINE_TOKENS / room.tokens)),
  );
}
