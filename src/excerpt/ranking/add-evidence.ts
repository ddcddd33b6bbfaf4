import { essentialsOf, type FailureBlock, findBlocks } from '../../failures/general/blocks.js';
import { headingOf } from '../../failures/general/heading.js';
import type { Line } from '../../failures/general/lines.js';
import type { Sample } from '../../failures/general/sample.js';
import { RAISED, TOTALS } from '../../failures/general/signals.js';
import { stagesOf } from '../../failures/general/steps.js';
import { addCost, BYTES_PER_TOKEN, type Cost } from '../../reply/cost.js';
import { shareOfRest } from '../failing/limits.js';
import { lineAllowanceOf } from '../head-and-tail.js';
import type { Selection } from '../selection.js';
import { bestPassages, type Passage } from './passages.js';
import { CHARACTERS_PER_TOKEN, highestOf, minPriceOf, priceLines } from './prices.js';
import { type Leads, rankLines } from './rank.js';
import { foldFloods, listFloodFiles, noteRepeats } from './repeats.js';

/** Passages are priced by their length, which is only a guess at their tokens, so the room is spent in rounds. */
const ROUND_SHARES = [0.8, 0.7, 1];
const STRONG_SHARE = 0.3;
const ESSENTIALS_SHARE = 0.3;
const MIN_RAISED_WORTH = 0.1;
const PRICELESS = 1000;
const MAX_HEADINGS = 12;
const TOTALS_LINES = 2;
const TOTALS_WITHIN_LINES = 40;

/** A sample with the worth of each of its lines. */
interface Ranking {
  lines: readonly Line[];
  blocks: readonly FailureBlock[];
  values: Float64Array;
}

/** Adds the last line and the passages that are worth their tokens. Returns the best line left out. */
export function addEvidence(
  selection: Selection,
  sample: Sample,
  { limit, ...leads }: Leads & { limit: Cost },
): number | undefined {
  const { lines } = sample;
  const blocks = findBlocks(lines);
  const ranking = { lines, blocks, values: rankLines(lines, blocks, leads) };
  foldFloods(lines, blocks, ranking.values);

  addEnd(selection, ranking, limit);
  addEssentials(selection, ranking, limit);
  for (const [round, share] of ROUND_SHARES.entries()) {
    addPassages(selection, ranking, share, limit);
    addNames(selection, ranking, limit);
    if (round === 0) noteRepeats(selection, sample, limit);
  }
  listFloodFiles(selection, sample, limit);
  return bestOmitted(selection, ranking);
}

function addEnd(selection: Selection, { lines, values }: Ranking, limit: Cost): void {
  const stages = stagesOf(lines);
  const end = lines.findLastIndex(({ indent }, at) => indent >= 0 && stages[at] !== 'clean-up') + 1;
  const lastWords = lines[end - 1] ?? [];
  // Of a chain of tracebacks, the last exception is the one that ended the program.
  const lastRaised =
    lines.findLast(({ traits }, at) => traits & RAISED && (values[at] as number) > MIN_RAISED_WORTH) ?? [];
  const totals = lines
    .slice(Math.max(0, end - TOTALS_WITHIN_LINES), end)
    .filter(({ traits }) => traits & TOTALS);
  for (const { number } of [lastWords, lastRaised, totals.slice(-TOTALS_LINES)].flat())
    selection.add(number, lineAllowanceOf(selection), limit);
}

/** Every strong failure is named, explained and placed before any is shown at length. */
function addEssentials(selection: Selection, { lines, blocks, values }: Ranking, limit: Cost): void {
  const worth = ({ head }: FailureBlock) => values[head] as number;
  const minWorth = highestOf(values) * STRONG_SHARE;
  const strong = blocks.filter((block) => worth(block) > minWorth).sort((a, b) => worth(b) - worth(a));
  const ownLimit = shareOfRest(selection, ESSENTIALS_SHARE, limit);
  const add = (at: number) => selection.add((lines[at] as Line).number, lineAllowanceOf(selection), ownLimit);
  strong.every((block) => essentialsOf(lines, block).every(add));
}

/** Spends a share of what is left. */
function addPassages(selection: Selection, { lines, values }: Ranking, share: number, limit: Cost): void {
  const allowance = lineAllowanceOf(selection);
  const markerTokens = selection.markerCost.tokens;
  const items = priceLines(lines, values, { markerTokens, maxLineTokens: allowance.bytes / BYTES_PER_TOKEN });
  const left = addCost(limit, selection.spent, -1);
  let room = share * Math.min(left.tokens, left.bytes / CHARACTERS_PER_TOKEN);
  lines.forEach(({ number }, at) => {
    if (!selection.has(number)) return;
    // What is chosen already is free and sure to be taken, and its markers are paid for.
    items.costs[at] = 0;
    items.values[at] = PRICELESS;
    if (items.breaks[at] || !selection.has(number - 1)) room += markerTokens;
  });
  const worth = ({ first, last }: Passage) => highestOf(values.subarray(first, last + 1));
  for (const { first, last } of bestPassages(items, room, minPriceOf(values)).sort(
    (a, b) => worth(b) - worth(a),
  ))
    for (let at = first; at <= last; at++) selection.add((lines[at] as Line).number, allowance, limit);
}

/** A message or a frame is of little use without the name of what failed. */
function addNames(selection: Selection, { lines, blocks, values }: Ranking, limit: Cost): void {
  const allowance = lineAllowanceOf(selection);
  const isShown = ({ number }: Line) => selection.has(number);
  const shownTexts = new Set(lines.filter(isShown).map(({ text }) => text.trim()));
  let headings = 0;
  for (const block of blocks) {
    if (values[block.head] === 0 || !lines.slice(block.head, block.last + 1).some(isShown)) continue;
    const head = lines[block.head] as Line;
    for (const { number, text } of [lines[block.title ?? block.head] as Line, head])
      if (!shownTexts.has(text.trim())) selection.add(number, allowance, limit);
    const heading = head.indent > 0 && headings++ < MAX_HEADINGS && headingOf(selection.view, head);
    if (heading) selection.add(heading.number, allowance, limit);
  }
}

/** Where the best failure that is not shown whole breaks off. */
function bestOmitted(selection: Selection, { lines, blocks, values }: Ranking): number | undefined {
  let best: number | undefined;
  for (const { head, last } of blocks) {
    let at = head;
    while (at <= last && selection.has((lines[at] as Line).number)) at++;
    if (at <= last && (best === undefined || (values[at] as number) > (values[best] as number))) best = at;
  }
  return best === undefined ? undefined : (lines[best] as Line).number;
}
