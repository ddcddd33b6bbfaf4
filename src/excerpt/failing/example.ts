import type { ExplainedFailure, LineRange } from '../../failures/failure.js';
import { allowanceFor, type Cost } from '../../reply/cost.js';
import { oneLine } from '../../text/format.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import type { View } from '../../text/view.js';
import type { Selection } from '../selection.js';
import { tokensMore } from './limits.js';

const ESSENTIAL_LINE = allowanceFor(130);
const DETAIL_LINE = allowanceFor(70);
const SCRAP = allowanceFor(25);
const ROUTINE_COUNT = 50;
const MAX_ODD_LINES = 3;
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
export function addDetails(selection: Selection, failure: ExplainedFailure, limit: Cost): void {
  const add = (line: number) => selection.add(line, DETAIL_LINE, limit);
  failure.evidence.details.every(add);
  oddLinesOf(selection.view, failure).every(add);
  // A marker for a line or two saves little, and breaks up what is read as one.
  const shown = [...essentialLinesOf(failure), ...failure.evidence.details].filter((line) =>
    selection.has(line),
  );
  for (const line of shown) {
    const gap = [line + 1, line + 2].filter((number) => number < failure.last && !selection.has(number));
    const isShort = gap.length > 0 && selection.has((gap.at(-1) as number) + 1);
    if (isShort)
      selection.addAll(gap, DETAIL_LINE, tokensMore(selection, 2 * selection.markerCost.tokens, limit));
  }
}

/** Where a test printed a flood of like lines, one that differs from those round it may be the cause. */
function oddLinesOf(view: View, { first, last }: LineRange): number[] {
  if (last - first < ROUTINE_COUNT) return [];
  const shapes = shapesOf(view);
  const countAt = (line: number) => shapes.of(line)?.count ?? 0;
  const isRoutine = (line: number) => countAt(line) >= ROUTINE_COUNT;
  const odd: number[] = [];
  for (let line = Math.min(last, shapes.lines); line > first && odd.length < MAX_ODD_LINES; line--)
    if (countAt(line) === 1 && [-2, -1, 1, 2].every((step) => isRoutine(line + step))) odd.push(line);
  return odd;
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
