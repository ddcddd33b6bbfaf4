import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect } from 'vitest';

/** Checks a reply against the real tokenizer, which the estimate may miss by 5%. */
export function expectWithinBudget(text, budgetTokens = 2000) {
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(budgetTokens * 4);
  expect(countTokens(text, { disallowedSpecial: new Set() })).toBeLessThanOrEqual(budgetTokens * 1.05);
}
