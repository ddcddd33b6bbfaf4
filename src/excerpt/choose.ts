import { type Sample, sampleSizeFor, takeSample } from '../failures/general/sample.js';
import { type Outcome, succeeded } from '../outcome.js';
import { addHeadAndTail, DEFAULT_HEAD_PERCENT } from './head-and-tail.js';
import { addEvidence } from './ranking/add-evidence.js';
import type { Precedent } from './ranking/rank.js';
import { addRareErrors } from './rare-errors.js';
import type { Selection } from './selection.js';

export interface Choice {
  outcome: Outcome;
  /** Forces a plain head and tail. */
  headPercent?: number;
  /** The output as it was read to compare it with earlier runs, and what they say about its lines. */
  history?: { sample: Sample; precedent?: Precedent };
}

/** Fills a selection with the lines that suit the outcome. Returns the line to read on from, if one stands out. */
export function chooseLines(
  selection: Selection,
  { outcome, headPercent, history }: Choice,
): number | undefined {
  let readFrom: number | undefined;
  if (headPercent !== undefined) {
    addHeadAndTail(selection, headPercent);
  } else if (succeeded(outcome)) {
    readFrom = addRareErrors(selection);
    addHeadAndTail(selection, DEFAULT_HEAD_PERCENT);
  } else {
    readFrom = addEvidence(
      selection,
      history?.sample ?? takeSample(selection.view, sampleSizeFor(selection.room.tokens)),
      history?.precedent,
    );
  }
  selection.widenLongLines();
  return readFrom;
}
