import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect } from 'vitest';

/** Checks a reply against the real tokenizer, which spill's count may miss by a few tokens. */
export function expectWithinBudget(text, budgetTokens = 2000) {
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(budgetTokens * 4);
  expect(countTokens(text, { disallowedSpecial: new Set() })).toBeLessThanOrEqual(budgetTokens * 1.01 + 4);
}
