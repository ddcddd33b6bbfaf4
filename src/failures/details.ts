import { cleanText } from '../text/clean.js';
import type { View } from '../text/view.js';
import type { ExplainedFailure } from './failure.js';

export interface NumberedLine {
  line: number;
  text: string;
}

const LINE_BYTES = 240;

/** A failure's message line and its most telling details, such as the values, in the order of the output. */
export function detailsOf(
  { evidence, first }: ExplainedFailure,
  view: View,
  mostDetails: number,
): NumberedLine[] {
  if (evidence.quote) {
    const texts = evidence.quote.filter((text) => text.trim() !== '').slice(1, mostDetails + 2);
    return texts.map((text) => ({ line: first, text: view.outgoing(cleanText(text.slice(0, LINE_BYTES))) }));
  }
  const lines = new Set([evidence.message ?? [], evidence.details.slice(0, mostDetails)].flat());
  return [...lines].sort((a, b) => a - b).map((line) => ({ line, text: view.text(line, LINE_BYTES) }));
}
