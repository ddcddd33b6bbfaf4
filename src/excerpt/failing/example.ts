import type { ExplainedFailure } from '../../failures/failure.js';
import { addCost, allowanceFor, type Cost, isWithin, lineCost, NO_COST } from '../../reply/cost.js';
import { remarkLine } from '../../reply/parts.js';
import { oneLine } from '../../text/format.js';
import type { Selection } from '../selection.js';

const ESSENTIAL_LINE = allowanceFor(130);
const DETAIL_LINE = allowanceFor(70);
/** Of a report in JSON: the name, the message and the first line after it. */
const ESSENTIAL_QUOTES = 2;

/** Adds a failure's name, message and place, with a remark above them: all or none, unless `inPart`. */
export function addEssentials(
  selection: Selection,
  failure: ExplainedFailure,
  remark: string | undefined,
  limit: Cost,
  inPart = false,
): boolean {
  const lines = essentialLinesOf(failure);
  const remarks = [remark ?? [], quotesOf(failure).slice(0, ESSENTIAL_QUOTES)].flat();
  if (inPart) return lines.filter((line) => selection.add(line, allowanceFor(30), limit)).length > 0;
  const forLines = addCost(
    limit,
    remarks.reduce((sum, text) => addCost(sum, lineCost(remarkLine(text))), NO_COST),
    -1,
  );
  if (!isWithin(selection.spent, forLines) || !selection.addAll(lines, ESSENTIAL_LINE, forLines))
    return false;
  for (const text of remarks)
    selection.addRemark(lines.length > 0 ? Math.min(...lines) : failure.first, text, limit);
  return true;
}

/** Adds the values, source lines and causes of a failure, the most telling first. */
export function addDetails(selection: Selection, failure: ExplainedFailure, limit: Cost): void {
  if (failure.evidence.quote)
    quotesOf(failure)
      .slice(ESSENTIAL_QUOTES)
      .every((text) => selection.addRemark(failure.first, text, limit));
  else failure.evidence.details.every((line) => selection.add(line, DETAIL_LINE, limit));
}

export function lastShown(selection: Selection, failure: ExplainedFailure): number {
  const lines = [...essentialLinesOf(failure), ...failure.evidence.details];
  const shown = lines.filter((line) => selection.has(line));
  const ownLines = shown.filter((line) => line >= failure.first && line <= failure.last);
  return Math.max(...(ownLines.length > 0 ? ownLines : shown.length > 0 ? shown : [failure.first - 1]));
}

export function firstOmitted(selection: Selection, { first, last }: ExplainedFailure): number | undefined {
  for (let line = first; line <= last; line++) if (!selection.has(line)) return line;
  return undefined;
}

function essentialLinesOf({ evidence, first }: ExplainedFailure): number[] {
  if (evidence.quote) return [];
  const lines = [
    evidence.message ?? [],
    evidence.name ?? evidence.mention ?? [],
    evidence.place ?? [],
  ].flat();
  return lines.length > 0 ? lines : [first];
}

function quotesOf({ evidence }: ExplainedFailure): string[] {
  return (evidence.quote ?? []).map((text) => oneLine(text, 300)).filter(Boolean);
}
