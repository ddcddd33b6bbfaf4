import type { LineRange } from '../../failures/failure.js';
import { findBlocks, keyLinesOf } from '../../failures/general/blocks.js';
import type { Line } from '../../failures/general/lines.js';
import { takeSample } from '../../failures/general/sample.js';
import { CHATTER, PASS, TOTALS, WARNING } from '../../failures/general/signals.js';
import { allowanceFor, type Cost } from '../../reply/cost.js';
import type { View } from '../../text/view.js';
import type { Selection } from '../selection.js';
import { tokensMore } from './limits.js';

/** An error, or a line that sounds like trouble, that lies outside every report. */
interface Leftover {
  head: Line;
  /** The numbers of its message, values and place. */
  keyLines: number[];
}

export interface Leftovers {
  /** The first of each kind, in order. */
  errors: Leftover[];
  lastLine?: Line;
}

/** The reports say why the command failed, so a small sample will do for the rest. */
const SAMPLE = { tailLines: 80, places: 8, placesPerKind: 1 };
const MIN_ALARM = 0.3;
const MAX_KEY_LINES = 4;
const LINE_ALLOWANCE = allowanceFor(60);
const AFTERMATH_TOKENS = 200;
const STRAY_ERRORS_TOKENS = 120;

export function sampleLeftovers(view: View, unexplained: LineRange[]): Leftovers {
  const { lines } = takeSample(view, SAMPLE, [], unexplained);
  const blocks = new Map(findBlocks(lines).map((block) => [block.head, block]));
  const byKind = new Map<string, Leftover>();
  for (let at = 0; at < lines.length; at++) {
    const head = lines[at] as Line;
    const block = blocks.get(at);
    const keyLines = (block ? keyLinesOf(lines, block) : [at]).map((key) => (lines[key] as Line).number);
    const isTrouble = head.alarm >= MIN_ALARM && !(head.traits & (TOTALS | PASS | WARNING | CHATTER));
    if (isTrouble && !byKind.has(head.kind))
      byKind.set(head.kind, { head, keyLines: keyLines.slice(0, MAX_KEY_LINES) });
    at = block?.last ?? at;
  }
  return { errors: [...byKind.values()], lastLine: lines.findLast(({ indent }) => indent >= 0) };
}

/** What came after the last report: a crash, a kill, or the next step's error. */
export function addAftermath(
  selection: Selection,
  { errors, lastLine }: Leftovers,
  reportEnd: number,
  limit: Cost,
): void {
  const ownLimit = tokensMore(selection, AFTERMATH_TOKENS, limit);
  if (lastLine && lastLine.number > reportEnd) selection.add(lastLine.number, LINE_ALLOWANCE, ownLimit);
  addLeftovers(
    selection,
    errors.filter(({ head }) => head.number > reportEnd),
    ownLimit,
  );
}

/** Errors before or between the reports, such as a server that could not start. The latest are the likeliest to matter. */
export function addStrayErrors(selection: Selection, { errors }: Leftovers, limit: Cost): void {
  const declared = errors.filter(({ head }) => head.alarm >= 1).reverse();
  addLeftovers(selection, declared, tokensMore(selection, STRAY_ERRORS_TOKENS, limit));
}

function addLeftovers(selection: Selection, errors: Leftover[], limit: Cost): void {
  const shown = errors.filter(({ head }) => selection.add(head.number, LINE_ALLOWANCE, limit));
  for (const { keyLines } of shown) keyLines.every((line) => selection.add(line, LINE_ALLOWANCE, limit));
}
