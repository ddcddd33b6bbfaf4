import type { OutputFrame } from '../read/output-frame.js';
import { type HintOptions, NEXT_PAGE, optionWords } from '../reply/hints.js';
import { cleanText } from '../text/clean.js';
import type { SearchRequest } from './request.js';

/** Where a page of results starts. */
export type Resumption = Pick<SearchRequest, 'fromLine' | 'skip' | 'maxLines'>;

function resumptionOptions({ fromLine, skip, maxLines }: Resumption): HintOptions {
  return {
    maxCount: Number.isFinite(maxLines) && maxLines,
    offset: fromLine > 1 && fromLine,
    skip: skip > 0 && skip,
  };
}

/** The command that repeats a search from another place. */
export function resumeCommand(request: SearchRequest, from: Resumption, frame: OutputFrame): string {
  const { ignoreCase, fixedStrings, wordRegexp, lineRegexp, invertMatch, onlyMatching, group } =
    request.options;
  const switches = { ignoreCase, fixedStrings, wordRegexp, lineRegexp, invertMatch, onlyMatching, group };
  const context = { beforeContext: request.before || undefined, afterContext: request.after || undefined };
  const extendedRegexp = request.options.extendedRegexp || request.options.perlRegexp;
  const options = { ...switches, extendedRegexp, ...context, ...resumptionOptions(from) };
  return frame.command({ command: 'grep', patterns: request.patterns, options });
}

/** A pattern that is very long, or is not one harmless line, is not printed back. */
export function nextPageLine(request: SearchRequest, from: Resumption, frame: OutputFrame): string {
  const patterns = request.patterns.join(' ');
  const isPrintable =
    Buffer.byteLength(patterns) <= frame.budgetTokens / 4 &&
    !patterns.includes('\n') &&
    cleanText(patterns) === patterns;
  if (isPrintable) return NEXT_PAGE + resumeCommand(request, from, frame);
  return `${NEXT_PAGE}the same search with ${optionWords(resumptionOptions(from)).join(' ')}`;
}
