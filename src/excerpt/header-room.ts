// The same output must give the same lines whatever its id, so the header is priced as if every id cost the same.
import { addCost, allowanceFor, type Cost, lineCost } from '../reply/cost.js';

/** No random id takes more tokens than this one. */
const DEAREST_RANDOM_ID = '0q0z8j';
/** Enough for the path and the hints with a chosen id and session of a dozen characters. */
const POINTER_TOKENS = 120;
const POINTER_SHARE = 0.16;

export function withDearestId(lines: string[], call: string | undefined): string[] {
  const isLikeRandom = call !== undefined && /^[a-z\d]{6}$/.test(call);
  return isLikeRandom ? lines.map((line) => line.replaceAll(call, DEAREST_RANDOM_ID)) : lines;
}

/** What to leave unspent, so that a short path or chosen id gives the output's lines no more room than a usual one. */
export function pointerPadding(pointerLines: string[], budgetTokens: number): Cost {
  const usual = allowanceFor(Math.floor(Math.min(POINTER_TOKENS, budgetTokens * POINTER_SHARE)));
  const { tokens, bytes } = addCost(usual, lineCost(pointerLines.join('\n')), -1);
  return { tokens: Math.max(0, tokens), bytes: Math.max(0, bytes) };
}
