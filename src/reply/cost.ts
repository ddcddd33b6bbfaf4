import { estimateTokens } from './tokens.js';

export const BYTES_PER_TOKEN = 4;

/** What printed text takes, or may take. Harnesses limit bytes and models limit tokens, so both count. */
export interface Cost {
  tokens: number;
  bytes: number;
}

export const NO_COST: Cost = { tokens: 0, bytes: 0 };

export function allowanceFor(tokens: number): Cost {
  return { tokens, bytes: tokens * BYTES_PER_TOKEN };
}

/** The cost of printing `text` and a newline. */
export function lineCost(text: string): Cost {
  const bytes = Buffer.from(`${text}\n`);
  return { tokens: estimateTokens(bytes), bytes: bytes.length };
}

/** `base + times × other` */
export function addCost(base: Cost, other: Cost, times = 1): Cost {
  return { tokens: base.tokens + times * other.tokens, bytes: base.bytes + times * other.bytes };
}

export function isWithin(cost: Cost, limit: Cost): boolean {
  return cost.tokens <= limit.tokens && cost.bytes <= limit.bytes;
}

export function fitsTokens(bytes: Buffer, tokens: number): boolean {
  // No token is shorter than a byte, so short output needs no estimate.
  return (
    bytes.length <= tokens || (bytes.length <= tokens * BYTES_PER_TOKEN && estimateTokens(bytes) <= tokens)
  );
}
