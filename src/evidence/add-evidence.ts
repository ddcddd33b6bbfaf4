import { addEnd, addHeadAndTail, lineAllowanceOf } from '../excerpt/head-and-tail.js';
import type { Selection } from '../excerpt/selection.js';
import { addCost, BYTES_PER_TOKEN } from '../view/cost.js';
import { type Block, findBlocks } from './blocks.js';
import { headingOf } from './heading.js';
import { followsOn, type Line } from './lines.js';
import { bestPassages } from './passages.js';
import { type Precedent, rankLines } from './rank.js';
import { foldFloods, noteRepeats } from './repeats.js';
import type { Sample } from './sample.js';
import { TOTALS } from './signals.js';

const HEAD_SHARE = 0.03;
const TAIL_SHARE = 0.05;
const LEFTOVER_HEAD_PERCENT = 20;
/** Passages are priced by their length, which is only a guess at their tokens, so the room is spent in rounds. */
const FIRST_ROUND_SHARE = 0.7;
const LATER_ROUND_SHARES = [0.8, 1];
const CHARACTERS_PER_TOKEN = 3.5;
const PRICELESS = 1000;
const MAX_HEADINGS = 12;
const TOTALS_LINES = 2;
const TOTALS_WITHIN_LINES = 40;

/** Fills a selection with a short head, the evidence of a failure, and the tail. Returns the best line left out. */
export function addEvidence(selection: Selection, sample: Sample, precedent?: Precedent): number | undefined {
  const { lines } = sample;
  const blocks = findBlocks(lines);
  const values = rankLines(lines, blocks, precedent);
  const hasFolded = foldFloods(lines, blocks, values);

  addEnds(selection, lines);
  addPassages(selection, lines, values, FIRST_ROUND_SHARE);
  addHeadings(selection, lines, blocks);
  noteRepeats(selection, sample);
  for (const share of LATER_ROUND_SHARES) addPassages(selection, lines, values, share);
  if (!hasFolded) addHeadAndTail(selection, LEFTOVER_HEAD_PERCENT);
  return bestOmitted(selection, lines, blocks, values);
}

function addEnds(selection: Selection, lines: readonly Line[]): void {
  const allowance = lineAllowanceOf(selection);
  const lastWords = lines.findLast(({ indent }) => indent >= 0);
  if (lastWords) selection.add(lastWords.number, allowance);
  addEnd(selection, 'tail', addCost(selection.spent, selection.room, TAIL_SHARE));
  addEnd(selection, 'head', addCost(selection.spent, selection.room, HEAD_SHARE));
  const totals = lines.slice(-TOTALS_WITHIN_LINES).filter(({ traits }) => traits & TOTALS);
  for (const { number } of totals.slice(-TOTALS_LINES)) selection.add(number, allowance);
}

function addPassages(
  selection: Selection,
  lines: readonly Line[],
  values: Float64Array,
  share: number,
): void {
  const allowance = lineAllowanceOf(selection);
  const passageCost = selection.markerCost.tokens;
  const offer = {
    values: values.slice(),
    costs: new Float64Array(lines.length),
    breaks: new Uint8Array(lines.length),
    passageCost,
  };
  let room = share * Math.min(selection.left.tokens, selection.left.bytes / CHARACTERS_PER_TOKEN);
  lines.forEach(({ number, text }, at) => {
    offer.breaks[at] = followsOn(lines, at) ? 0 : 1;
    if (!selection.has(number)) {
      offer.costs[at] = Math.min(allowance.bytes / BYTES_PER_TOKEN, 1 + text.length / CHARACTERS_PER_TOKEN);
      return;
    }
    // What is chosen already is free and sure to be taken, and its markers are paid for.
    offer.values[at] = PRICELESS;
    if (offer.breaks[at] || !selection.has(number - 1)) room += passageCost;
  });
  const worth = ({ first, last }: { first: number; last: number }) =>
    values.subarray(first, last + 1).reduce((most, value) => Math.max(most, value));
  for (const { first, last } of bestPassages(offer, room).sort((a, b) => worth(b) - worth(a)))
    for (let at = first; at <= last; at++) selection.add((lines[at] as Line).number, allowance);
}

function addHeadings(selection: Selection, lines: readonly Line[], blocks: readonly Block[]): void {
  const heads = blocks
    .map(({ head }) => lines[head] as Line)
    .filter(({ number, indent }) => indent > 0 && selection.has(number));
  for (const head of heads.slice(0, MAX_HEADINGS)) {
    const heading = headingOf(selection.view, head);
    if (heading) selection.add(heading.number, lineAllowanceOf(selection));
  }
}

/** Where the best failure that is not shown whole breaks off. */
function bestOmitted(
  selection: Selection,
  lines: readonly Line[],
  blocks: readonly Block[],
  values: Float64Array,
): number | undefined {
  let best: number | undefined;
  for (const { head, last } of blocks) {
    let at = head;
    while (at <= last && selection.has((lines[at] as Line).number)) at++;
    if (at <= last && (best === undefined || (values[at] as number) > (values[best] as number))) best = at;
  }
  return best === undefined ? undefined : (lines[best] as Line).number;
}
