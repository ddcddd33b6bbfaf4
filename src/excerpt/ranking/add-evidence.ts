import { essentialsOf, type FailureBlock, findBlocks } from '../../failures/general/blocks.js';
import { headingOf } from '../../failures/general/heading.js';
import { followsOn, type Line } from '../../failures/general/lines.js';
import type { Sample } from '../../failures/general/sample.js';
import { TOTALS } from '../../failures/general/signals.js';
import { addCost, BYTES_PER_TOKEN } from '../../reply/cost.js';
import { addEnd, addHeadAndTail, lineAllowanceOf } from '../head-and-tail.js';
import type { Selection } from '../selection.js';
import { bestPassages } from './passages.js';
import { type Precedent, rankLines } from './rank.js';
import { foldFloods, noteRepeats } from './repeats.js';

const HEAD_SHARE = 0.02;
const TAIL_SHARE = 0.03;
const LEFTOVER_HEAD_PERCENT = 20;
/** Passages are priced by their length, which is only a guess at their tokens, so the room is spent in rounds. */
const ROUND_SHARES = [0.8, 0.7, 1];
const CHARACTERS_PER_TOKEN = 3.5;
const STRONG_SHARE = 0.3;
const ESSENTIALS_SHARE = 0.4;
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
  addEssentials(selection, lines, blocks, values);
  for (const [round, share] of ROUND_SHARES.entries()) {
    addPassages(selection, lines, values, share);
    addNames(selection, lines, blocks);
    if (round === 0) noteRepeats(selection, sample);
  }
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

/** Every strong failure is named, explained and placed before any is shown at length. */
function addEssentials(
  selection: Selection,
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
  values: Float64Array,
): void {
  const worth = ({ head }: FailureBlock) => values[head] as number;
  const strongest = values.reduce((most, value) => Math.max(most, value), 0);
  const strong = blocks
    .filter((block) => worth(block) > strongest * STRONG_SHARE)
    .sort((a, b) => worth(b) - worth(a));
  const limit = addCost(selection.spent, selection.room, ESSENTIALS_SHARE);
  const add = (at: number) => selection.add((lines[at] as Line).number, lineAllowanceOf(selection), limit);
  strong.every((block) => essentialsOf(lines, block).every(add));
}

function addPassages(
  selection: Selection,
  lines: readonly Line[],
  values: Float64Array,
  share: number,
): void {
  const allowance = lineAllowanceOf(selection);
  const passageCost = selection.markerCost.tokens;
  const items = {
    values: values.slice(),
    costs: new Float64Array(lines.length),
    breaks: new Uint8Array(lines.length),
    passageCost,
  };
  let room = share * Math.min(selection.left.tokens, selection.left.bytes / CHARACTERS_PER_TOKEN);
  lines.forEach(({ number, text }, at) => {
    items.breaks[at] = followsOn(lines, at) ? 0 : 1;
    if (!selection.has(number)) {
      items.costs[at] = Math.min(allowance.bytes / BYTES_PER_TOKEN, 1 + text.length / CHARACTERS_PER_TOKEN);
      return;
    }
    // What is chosen already is free and sure to be taken, and its markers are paid for.
    items.values[at] = PRICELESS;
    if (items.breaks[at] || !selection.has(number - 1)) room += passageCost;
  });
  const worth = ({ first, last }: { first: number; last: number }) =>
    values.subarray(first, last + 1).reduce((most, value) => Math.max(most, value));
  for (const { first, last } of bestPassages(items, room).sort((a, b) => worth(b) - worth(a)))
    for (let at = first; at <= last; at++) selection.add((lines[at] as Line).number, allowance);
}

/** A message or a frame is of little use without the name of what failed. */
function addNames(selection: Selection, lines: readonly Line[], blocks: readonly FailureBlock[]): void {
  const allowance = lineAllowanceOf(selection);
  const isShown = ({ number }: Line) => selection.has(number);
  const shownTexts = new Set(lines.filter(isShown).map(({ text }) => text.trim()));
  let headings = 0;
  for (const block of blocks) {
    if (!lines.slice(block.head, block.last + 1).some(isShown)) continue;
    const head = lines[block.head] as Line;
    for (const { number, text } of [lines[block.title ?? block.head] as Line, head])
      if (!shownTexts.has(text.trim())) selection.add(number, allowance);
    const heading = head.indent > 0 && headings++ < MAX_HEADINGS && headingOf(selection.view, head);
    if (heading) selection.add(heading.number, allowance);
  }
}

/** Where the best failure that is not shown whole breaks off. */
function bestOmitted(
  selection: Selection,
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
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
