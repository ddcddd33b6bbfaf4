import { parseCount, type Quantity } from './quantities.js';

export const DEFAULT_BUDGET_TOKENS = 2000;
/** Less would not hold the status and the path. */
export const MIN_BUDGET_TOKENS = 100;
/** Output within the budget is held in memory. */
export const MAX_BUDGET_TOKENS = 2_500_000;
const CONTEXT_SHARE = 0.25;

/** The budget for a conversation of this many tokens: a quarter of it, and at least 2,000. */
export function budgetForContext(contextTokens: Quantity): number {
  const share = Math.floor(parseCount('context', contextTokens, 0) * CONTEXT_SHARE);
  return Math.min(MAX_BUDGET_TOKENS, Math.max(DEFAULT_BUDGET_TOKENS, share));
}
