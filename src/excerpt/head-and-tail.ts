import type { LineRange } from '../failures/failure.js';
import { addCost, type Cost, NO_COST } from '../reply/cost.js';
import type { Selection } from './selection.js';

export const DEFAULT_HEAD_PERCENT = 65;
/** No one line may crowd out the others. */
const LINE_SHARE = 1 / 8;
/** In a small budget, a few whole lines say more than many cut ones. */
const ORDINARY_LINE_TOKENS = 40;
const MAX_LINE_SHARE = 1 / 2;

/** Spends what is left on the first and the last lines that are current. Either end may use what the other cannot. */
export function addHeadAndTail(
  selection: Selection,
  headPercent: number,
  range?: LineRange,
  isCurrent?: (line: number) => boolean,
): void {
  const tailLimit = addCost(selection.spent, selection.left, 1 - headPercent / 100);
  addEnd(selection, 'tail', tailLimit, range, isCurrent);
  if (headPercent > 0) addEnd(selection, 'head', selection.room, range, isCurrent);
  if (headPercent < 100) addEnd(selection, 'tail', selection.room, range, isCurrent);
}

/** Adds lines from one end inwards, until the total would pass `limit`. */
function addEnd(
  selection: Selection,
  end: 'head' | 'tail',
  limit: Cost,
  { first, last }: LineRange = { first: 1, last: selection.view.lineCount },
  isCurrent = (_line: number) => true,
): void {
  const lineAllowance = lineAllowanceOf(selection);
  for (let taken = 0; taken <= last - first; taken++) {
    const line = end === 'head' ? first + taken : last - taken;
    if (isCurrent(line) && !selection.add(line, lineAllowance, limit)) return;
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
