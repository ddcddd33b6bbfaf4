import type { Outcome } from '../outcome.js';
import { addHeadAndTail, DEFAULT_HEAD_PERCENT } from './head-and-tail.js';
import type { Selection } from './selection.js';

export interface Choice {
  outcome: Outcome;
  /** Forces a plain head and tail. */
  headPercent?: number;
}

/** Fills a selection with the lines that suit the outcome. Returns the line to read on from, if one stands out. */
export function chooseLines(selection: Selection, { headPercent }: Choice): number | undefined {
  addHeadAndTail(selection, headPercent ?? DEFAULT_HEAD_PERCENT);
  selection.widenLongLines();
  return undefined;
}
