import { bestPassages } from '../../src/excerpt/ranking/passages.js';
import { minPriceOf, priceLines } from '../../src/excerpt/ranking/prices.js';
import { rankLines } from '../../src/excerpt/ranking/rank.js';
import type { Weights } from '../../src/excerpt/ranking/weights.js';
import { type FailureBlock, findBlocks } from '../../src/failures/general/blocks.js';
import type { Line } from '../../src/failures/general/lines.js';
import { sampleSizeFor, takeSample } from '../../src/failures/general/sample.js';
import { View } from '../../src/text/view.js';
import { heldOutCases, readCases, readLog } from '../score/corpus.js';

/** A labelled log, read once, so that trying some weights costs only the ranking. */
export interface Example {
  lines: Line[];
  blocks: FailureBlock[];
  /** For each label, the places in `lines` that show it. */
  labels: number[][];
  isHeldOut: boolean;
}

const BUDGET_TOKENS = 2000;
const HEADER_TOKENS = 100;
const PRICES = { markerTokens: 12, maxLineTokens: 240 };

export function readExamples(corpus: string): Example[] {
  const cases = readCases(corpus);
  const heldOut = heldOutCases(cases);
  return cases.map((testCase) => {
    const { lines } = takeSample(View.of(readLog(corpus, testCase.log)), sampleSizeFor(BUDGET_TOKENS));
    const texts = lines.map(({ text }) => text.replace(/\s+/g, ' '));
    const labels = testCase.evidence.map((spellings) =>
      texts.flatMap((text, at) => (spellings.some((spelling) => text.includes(spelling)) ? at : [])),
    );
    return { lines, blocks: findBlocks(lines), labels, isHeldOut: heldOut.has(testCase) };
  });
}

/** The mean recall and tokens of the best passages and the last line. `npm run score` measures whole replies. */
export function tryWeights(examples: Example[], weights: Weights): { recall: number; tokens: number } {
  let recall = 0;
  let tokens = 0;
  for (const { lines, blocks, labels } of examples) {
    const values = rankLines(lines, blocks, {}, weights);
    const items = priceLines(lines, values, PRICES);
    const isShown = new Uint8Array(lines.length);
    isShown[lines.findLastIndex(({ indent }) => indent >= 0)] = 1;
    tokens += HEADER_TOKENS;
    for (const { first, last } of bestPassages(
      items,
      BUDGET_TOKENS - HEADER_TOKENS,
      minPriceOf(values, weights),
    )) {
      isShown.fill(1, first, last + 1);
      tokens += items.costs.subarray(first, last + 1).reduce((sum, cost) => sum + cost, PRICES.markerTokens);
    }
    recall += labels.filter((places) => places.some((at) => isShown[at])).length / labels.length;
  }
  return { recall: recall / examples.length, tokens: tokens / examples.length };
}
