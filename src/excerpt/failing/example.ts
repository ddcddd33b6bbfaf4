import type { ExplainedFailure, LineRange } from '../../failures/failure.js';
import { allowanceFor, type Cost } from '../../reply/cost.js';
import { oneLine } from '../../text/format.js';
import type { Selection } from '../selection.js';

const ESSENTIAL_LINE = allowanceFor(130);
const DETAIL_LINE = allowanceFor(70);
const SCRAP = allowanceFor(25);
const QUOTE_LENGTH = 280;

/** Adds the lines of a failure's name, message and place, all or none. A report in JSON has no such lines. */
export function addEssentials(selection: Selection, failure: ExplainedFailure, limit: Cost): boolean {
  return selection.addAll(essentialLinesOf(failure), ESSENTIAL_LINE, limit);
}

/** For a budget that holds less than one failure. */
export function addScraps(selection: Selection, failure: ExplainedFailure, limit: Cost): void {
  for (const line of essentialLinesOf(failure)) selection.add(line, SCRAP, limit);
}

/** Adds the values, source lines and causes of a failure, the most telling first. */
export function addDetails(selection: Selection, { evidence }: ExplainedFailure, limit: Cost): void {
  evidence.details.every((line) => selection.add(line, DETAIL_LINE, limit));
}

/** What a report in JSON says of a failure, decoded, as far as `maxLength` allows. */
export function quotesOf({ evidence }: ExplainedFailure, maxLength: number): string[] {
  let length = 0;
  const quotes = (evidence.quote ?? []).map((text) => oneLine(text, QUOTE_LENGTH)).filter(Boolean);
  return quotes.filter((text) => {
    length += text.length;
    return length <= maxLength;
  });
}

/** From the first to the last shown line of a failure's own report. Undefined for a report in JSON. */
export function shownRangeOf(selection: Selection, failure: ExplainedFailure): LineRange | undefined {
  const essentials = essentialLinesOf(failure);
  const isOwn = (line: number) => line >= failure.first && line <= failure.last && selection.has(line);
  const own = [failure.first, ...essentials, ...failure.evidence.details].filter(isOwn);
  const lines = own.length > 0 ? own : essentials;
  if (essentials.length === 0) return undefined;
  let last = Math.max(...lines);
  while (isOwn(last + 1)) last++;
  return { first: Math.min(...lines), last };
}

export function firstOmitted(selection: Selection, { first, last }: ExplainedFailure): number | undefined {
  for (let line = first; line <= last; line++) if (!selection.has(line)) return line;
  return undefined;
}

function essentialLinesOf({ evidence, first }: ExplainedFailure): number[] {
  if (evidence.quote) return [];
  const lines = [evidence.message, evidence.name ?? evidence.mention, evidence.place].flatMap(
    (line) => line ?? [],
  );
  return lines.length > 0 ? lines : [first];
}
