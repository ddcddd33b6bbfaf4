import { type Outcome, succeeded } from '../../outcome.js';
import { addCost, allowanceFor, type Cost, isWithin, lineCost, NO_COST } from '../../reply/cost.js';
import { cleanText } from '../../text/clean.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { isContent } from '../routine/kind-of-output.js';
import { diffOutliner } from './diff.js';
import { jsonOutliner } from './json.js';
import { listingOutliner } from './listing.js';
import { markdownOutliner } from './markdown.js';
import type { Outline } from './outliner.js';
import { sourceOutliner } from './source.js';

const OUTLINERS = [jsonOutliner, diffOutliner, listingOutliner, markdownOutliner, sourceOutliner];
const GAP_MARKER_ROOM = allowanceFor(20);
const START_BYTES = 8 * 1024;

/** The outline of an output whose structure is beyond doubt, and its lines as they are printed. */
export function findOutline(
  view: View,
  outcome: Outcome,
  room: Cost,
): { outline: Outline; text: string } | undefined {
  const isAskedFor = () =>
    outcome.state === 'unknown' || (outcome.exitCode !== null && isContent(view, outcome));
  if (!succeeded(outcome) && !isAskedFor()) return undefined;
  const candidates = OUTLINERS.filter(({ needsSuccess }) => succeeded(outcome) || !needsSuccess);
  const start = cleanText(readBytes(view.source, 0, START_BYTES));
  // Brackets mark what spill adds.
  const layOut = ({ title, rows }: Outline) =>
    [`[spill: outline of ${title}]`, ...rows.map((row) => `[${row}]`), ''].join('\n');
  // JSON's escapes decode to anything, so a row is cleaned again.
  const harmless = (outline: Outline) => ({
    ...outline,
    rows: outline.rows.map((row) => view.outgoing(cleanText(row))),
  });
  for (const outliner of candidates) {
    if (view.source.size > outliner.maxBytes || !outliner.mightApply(start)) continue;
    const limit = addCost(addCost(NO_COST, room, outliner.roomShare), GAP_MARKER_ROOM, -1);
    const outline = outliner.outline(view, (candidate) => {
      if (candidate.rows.length > limit.tokens) return false;
      const text = layOut(harmless(candidate));
      return text.length <= limit.bytes && isWithin(lineCost(text), limit);
    });
    // A failure's report may quote so much code that it passes for a source file.
    if (outline?.kind === 'source' && !isContent(view, outcome)) return undefined;
    if (outline) return { outline: harmless(outline), text: layOut(harmless(outline)) };
  }
  return undefined;
}
