import type { Line } from '../../failures/general/lines.js';
import type { PricedItems } from './passages.js';
import { WEIGHTS } from './weights.js';

/** Counting each line's tokens would take longer than all the rest. */
export const CHARACTERS_PER_TOKEN = 3.5;

export interface Prices {
  markerTokens: number;
  /** A longer line is shortened to this. */
  maxLineTokens: number;
}

/** The lines with their worth and a guess at their tokens, for `bestPassages` to choose from. */
export function priceLines(lines: readonly Line[], values: Float64Array, prices: Prices): PricedItems {
  const costs = new Float64Array(lines.length);
  const breaks = new Uint8Array(lines.length);
  lines.forEach(({ number, length }, at) => {
    costs[at] = Math.min(prices.maxLineTokens, 1 + length / CHARACTERS_PER_TOKEN);
    breaks[at] = lines[at - 1]?.number === number - 1 ? 0 : 1;
  });
  return { values: values.slice(), costs, breaks, passageCost: prices.markerTokens };
}

/** What a token must be worth to be spent. The clearer the best line, the less the faint ones matter. */
export function minPriceOf(values: Float64Array, weights = WEIGHTS): number {
  return weights.minPrice + weights.priceOfBest * highestOf(values);
}

export function highestOf(values: Float64Array): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}
