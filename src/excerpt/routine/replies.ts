// The replies for output in which nothing failed. Routine is folded, and what is rare or alarming is kept.
import type { LineRange } from '../../failures/failure.js';
import type { Cost } from '../../reply/cost.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import type { View } from '../../text/view.js';
import { addHeadAndTail, DEFAULT_HEAD_PERCENT } from '../head-and-tail.js';
import type { Selection } from '../selection.js';
import { addErrors, addNotable, type Context, errorsIn, LINE_ALLOWANCE, share } from './add-notable.js';
import { QUOTED, writtenLines } from './content.js';
import { type Notable, notable, rareLinesIn, warningsIn } from './notable.js';
import { CLOSES_WELL } from './signs.js';

/** In content, a kind of error that is commoner than this is part of the data. */
const RARE_ERROR_SHARE = 0.05;
const MAX_COMMON_SHAPES = 12;
const COMMON_SHARE = 0.005;

/** Passing tests, or a build that only makes progress: the totals, the last lines, and whatever stands out. */
export function addProgress(selection: Selection, context: Context, totals: number[]): number | undefined {
  const { view } = selection;
  const totalsLimit = share(selection, 0.15);
  for (const line of (totals.length > 0 ? totals : closingWords(view)).toReversed())
    if (line >= context.range.first) selection.add(line, LINE_ALLOWANCE, totalsLimit);
  addLastLines(selection, context.range, { routine: 1, most: 12 }, share(selection, 0.1, 60));
  addLastFrame(selection, share(selection, 0.6));
  const firstError = addErrors(
    selection,
    context,
    errorsIn(selection),
    share(selection, totals.length > 0 ? 0.08 : 0.15),
  );
  const others = [...context.stderrLines, ...rareLinesIn(view), ...warningsIn(view)];
  addNotable(selection, context, others, share(selection, 0.15, 100));
  return firstError;
}

/** A service's log: its errors, its rare lines, its commonest shapes with their counts, and its last lines. */
export function addServiceMap(selection: Selection, context: Context): number | undefined {
  const { view } = selection;
  const { all, lines } = shapesOf(view);
  const common = all
    .filter(({ count }) => count > 1 && count >= lines * COMMON_SHARE)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_COMMON_SHAPES);
  addLastLines(selection, context.range, { routine: 5, most: 20 }, share(selection, 0.2));
  const firstError = addErrors(selection, context, errorsIn(selection), share(selection, 0.3));
  const rare = addNotable(
    selection,
    context,
    [...context.stderrLines, ...rareLinesIn(view)],
    share(selection, 0.2),
  );
  addNotable(
    selection,
    context,
    common.map((shape) => notable(view, shape)),
    share(selection, 0.3),
  );
  addNotable(selection, context, warningsIn(view), share(selection, 0.1));
  return firstError ?? rare[0]?.line;
}

/** Content: the few lines that stand out, and then as much of both ends as fits. */
export function addContent(selection: Selection, context: Context, isQuoted: boolean): number | undefined {
  const { view } = selection;
  const limit = share(selection, 0.15);
  addNotable(selection, context, context.stderrLines, limit);
  const isRare = ({ count }: Notable) => count <= Math.max(1, view.lineCount * RARE_ERROR_SHARE);
  const firstError = isQuoted
    ? undefined
    : addErrors(selection, context, errorsIn(selection).filter(isRare), limit);
  // Among quoted lines, only a tool's own words stand out: `tar: a.txt: Permission denied` in a list of files.
  const standsOut = ({ line }: Notable) => !(isQuoted && QUOTED.test(writtenLines(view, line, 1).join()));
  addNotable(selection, context, rareLinesIn(view).filter(standsOut), limit);
  addHeadAndTail(
    selection,
    DEFAULT_HEAD_PERCENT,
    context.range,
    (line) => !shapesOf(view).isOverwritten(line),
  );
  return firstError;
}

/** For a tool without a format: the last few lines that say it went well. A CI job's clean-up may follow them. */
function closingWords(view: View): number[] {
  const lines = Array.from({ length: Math.min(view.lineCount, 200) }, (_, back) => view.lineCount - back);
  return lines
    .filter((line) => CLOSES_WELL.test(writtenLines(view, line, 1).join()))
    .slice(0, 3)
    .reverse();
}

const ROUTINE_COUNT = 8;

/** Adds lines from the end, until `routine` of them have been of a common shape. */
function addLastLines(
  selection: Selection,
  range: LineRange,
  counts: { routine: number; most: number },
  limit: Cost,
): void {
  const shapes = shapesOf(selection.view);
  let { routine, most } = counts;
  for (let line = range.last; line >= range.first && routine > 0 && most > 0; line--) {
    if (shapes.isOverwritten(line)) continue;
    if (!selection.add(line, LINE_ALLOWANCE, most === counts.most ? selection.room : limit)) return;
    most--;
    if ((shapes.of(line)?.count ?? 0) >= ROUTINE_COUNT && line < range.last - 1) routine--;
  }
}

const MAX_FRAME_LINES = 60;

/** If the output ends in a redrawn display, adds what is left on the screen. */
export function addLastFrame(selection: Selection, limit: Cost): void {
  const { view } = selection;
  const shapes = shapesOf(view);
  let first = view.lineCount;
  while (first > 1 && view.lineCount - first < MAX_FRAME_LINES && !shapes.isOverwritten(first - 1)) first--;
  if (!shapes.isOverwritten(first - 1)) return;
  for (let line = first; line <= view.lineCount; line++) selection.add(line, LINE_ALLOWANCE, limit);
}
