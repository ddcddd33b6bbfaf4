import type { LineRange } from '../../failures/failure.js';
import { essentialsOf, findBlocks, keyLinesOf } from '../../failures/general/blocks.js';
import type { Line } from '../../failures/general/lines.js';
import { takeSample } from '../../failures/general/sample.js';
import { CHATTER, PASS, SIGN_OFF, TOTALS, WARNING } from '../../failures/general/signals.js';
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
  /** Those after the last report: a crash, a kill, or the next step's error. */
  aftermath: Leftover[];
  /** The output's last words, if they come after the last report. */
  lastLine?: number;
  /** Whether some error has a message and a place of its own, as another tool's report would. */
  hasOtherReport: boolean;
}

/** The reports say why the command failed, so a small sample will do for the rest. */
const SAMPLE = { tailLines: 80, places: 8, placesPerKind: 1 };
const MIN_ALARM = 0.3;
const MAX_KEY_LINES = 4;
const LINE_ALLOWANCE = allowanceFor(60);
const AFTERMATH_TOKENS = 200;
const OTHER_ERRORS_TOKENS = 120;

export function sampleLeftovers(view: View, unexplained: LineRange[], reportEnd: number): Leftovers {
  const { lines } = takeSample(view, SAMPLE, [], unexplained);
  const blocks = new Map(findBlocks(lines).map((block) => [block.head, block]));
  const byKind = new Map<string, Leftover>();
  for (let at = 0; at < lines.length; at++) {
    const head = lines[at] as Line;
    const block = blocks.get(at);
    const keyLines = (block ? keyLinesOf(lines, block) : [at])
      .map((key) => lines[key] as Line)
      .flatMap(({ traits, number }) => (traits & SIGN_OFF ? [] : number));
    const isTrouble =
      head.alarm >= MIN_ALARM && !(head.traits & (TOTALS | PASS | WARNING | CHATTER | SIGN_OFF));
    if (isTrouble && !byKind.has(head.kind))
      byKind.set(head.kind, { head, keyLines: keyLines.slice(0, MAX_KEY_LINES) });
    if (isTrouble) at = block?.last ?? at;
  }
  const last = lines.findLast(({ indent }) => indent >= 0);
  const errors = [...byKind.values()];
  return {
    errors,
    hasOtherReport: [...blocks.values()].some(
      (block) => block.last > block.head && essentialsOf(lines, block).length > 0,
    ),
    aftermath: errors.filter(({ head }) => head.number > reportEnd),
    lastLine: last && last.number > reportEnd && !(last.traits & SIGN_OFF) ? last.number : undefined,
  };
}

export function addAftermath(selection: Selection, { aftermath }: Leftovers, limit: Cost): void {
  addLeftovers(selection, aftermath, tokensMore(selection, AFTERMATH_TOKENS, limit));
}

/** The last line, and errors anywhere outside the reports, such as a server that could not start. The latest come first. */
export function addOtherErrors(selection: Selection, { errors, lastLine }: Leftovers, limit: Cost): void {
  if (lastLine) selection.add(lastLine, LINE_ALLOWANCE, limit);
  const declared = errors.filter(({ head }) => head.alarm >= 1).reverse();
  addLeftovers(selection, declared, tokensMore(selection, OTHER_ERRORS_TOKENS, limit));
}

function addLeftovers(selection: Selection, errors: Leftover[], limit: Cost): void {
  const shown = errors.filter(({ head }) => selection.add(head.number, LINE_ALLOWANCE, limit));
  for (const { keyLines } of shown) keyLines.every((line) => selection.add(line, LINE_ALLOWANCE, limit));
}
