import { errorCode } from '../errors.js';
import type { OutputFrame } from '../read/output-frame.js';
import type { StoredOutput } from '../store/stored-output.js';
import { type Answer, describeCount } from './answer.js';
import { asBasicPatterns, BASIC_NOTE } from './basic-pattern.js';
import { listGroups } from './group-listing.js';
import { listMatches } from './listing.js';
import { plainPhrasesOf, toExpression } from './pattern.js';
import type { SearchRequest } from './request.js';
import { Search } from './search.js';

/** Searches with the pattern as documented or, if only that finds anything, as plain grep reads it. */
export async function answerSearch(
  output: StoredOutput,
  request: SearchRequest,
  frame: OutputFrame,
  hidesLines: boolean,
): Promise<Answer> {
  const { options } = request;
  const list = options.group ? listGroups : listMatches;
  const phrases = plainPhrasesOf(request.patterns, options);
  const answerWith = (expression: string) =>
    (options.count || hidesLines ? countMatches : list)(
      new Search(output, {
        ...request,
        expression,
        phrases: expression === request.expression ? phrases : undefined,
      }),
      request,
      frame,
    );
  const basicPatterns = asBasicPatterns(request.patterns, options);
  if (!basicPatterns) return answerWith(request.expression);

  // The whole output decides, so that -v and later pages agree with the first page.
  const occurs = (expression: string) =>
    new Search(output, { expression, invert: false, fromLine: 1 }).count(1).then(Boolean, unlessInvalid);
  const first = await answerWith(request.expression).catch(unlessInvalid);
  const isWholeSearch = !request.invert && request.fromLine === 1;
  if (first && (isWholeSearch ? first.count > 0 : await occurs(request.expression))) return first;
  const basic = toExpression(basicPatterns, options);
  // With no first answer, this throws the documented dialect's error.
  if (!(await occurs(basic))) return first ?? answerWith(request.expression);
  frame.notes.unshift(BASIC_NOTE);
  return answerWith(basic);
}

function unlessInvalid(error: unknown): undefined {
  if (errorCode(error) !== 'INVALID_PATTERN') throw error;
}

async function countMatches(search: Search, request: SearchRequest, frame: OutputFrame): Promise<Answer> {
  const count = await search.count(request.maxLines);
  const answer = { count, matches: [], remaining: 0, next: null };
  const summary = `${describeCount(count, request)}.`;
  if (request.options.count) return { ...answer, heading: frame.heading(summary), text: `${count}\n` };
  const description = `${summary} The output is binary, so none is shown; -a shows them.`;
  frame.roomBetween(description, []);
  return { ...answer, text: frame.text(description, [], []) };
}
