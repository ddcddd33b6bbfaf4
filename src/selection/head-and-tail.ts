import { addCost, type Cost, NO_COST } from '../view/cost.js';
import type { Selection } from './selection.js';

export const DEFAULT_HEAD_PERCENT = 65;
/** No one line may crowd out the others. */
const LINE_SHARE = 1 / 8;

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
  return addCost(NO_COST, selection.room, LINE_SHARE);
}
