import { type Cost, isWithin, lineCost } from './cost.js';

const MIN_LINE_BYTES = 16;

export interface FittedLine {
  text: string;
  cost: Cost;
}

/** Calls `render` with ever fewer bytes until its line fits `allowance` or can shrink no more. */
export function fitLine(render: (maxBytes: number) => string, allowance: Cost): FittedLine {
  for (let maxBytes = Math.max(MIN_LINE_BYTES, Math.floor(allowance.bytes)); ; ) {
    const text = render(maxBytes);
    const cost = lineCost(text);
    if (isWithin(cost, allowance) || maxBytes === MIN_LINE_BYTES) return { text, cost };
    const scale = Math.min(allowance.tokens / cost.tokens, allowance.bytes / cost.bytes);
    maxBytes = Math.max(MIN_LINE_BYTES, Math.floor(Math.min(maxBytes, cost.bytes) * scale * 0.95));
  }
}
