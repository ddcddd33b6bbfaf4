import { type Frame, NEXT_PAGE } from '../read/frame.js';
import { cleanText } from '../text/clean.js';
import { type Resumption, resumeCommand, resumptionWords, type SearchRequest } from './request.js';

/** A pattern that is very long, or is not one harmless line, is not printed back. */
export function nextPageLine(request: SearchRequest, from: Resumption, frame: Frame): string {
  const patterns = request.patterns.join(' ');
  const isPrintable =
    Buffer.byteLength(patterns) <= frame.budgetTokens / 4 &&
    !patterns.includes('\n') &&
    cleanText(patterns) === patterns;
  return (
    NEXT_PAGE +
    (isPrintable
      ? resumeCommand(request, from, frame)
      : `the same search with ${resumptionWords(from).join(' ')}`)
  );
}
