import type { LineRange } from '../../failures/failure.js';
import { firstWrittenColumn } from '../../failures/general/lines.js';
import { addCost, allowanceFor, type Cost } from '../../reply/cost.js';
import { formatCount } from '../../text/format.js';
import { lanesOf } from '../../text/lanes.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import type { Selection } from '../selection.js';
import { alarmsIn, type Notable } from './notable.js';

export interface Context {
  /** A watcher's latest round, or else the whole output. */
  range: LineRange;
  stderrLines: Notable[];
}

export const LINE_ALLOWANCE = allowanceFor(100);
const FEW_REPEATS = 8;
const DETAIL_LINES = 3;
const INDENT_BYTES = 400;

/** The limit that lets a step spend a share of the room, or `minTokens` if the budget is small. */
export function share({ spent, room }: Selection, part: number, minTokens = 0): Cost {
  return addCost(spent, room, Math.max(part, Math.min(0.5, minTokens / room.tokens)));
}

export function errorsIn({ view }: Selection): Notable[] {
  return alarmsIn(view).filter(({ isError }) => isError);
}

/** Adds errors, and then the first lines that are indented under each. Returns the first. */
export function addErrors(
  selection: Selection,
  context: Context,
  errors: Notable[],
  limit: Cost,
): number | undefined {
  const { view } = selection;
  const lanes = lanesOf(view);
  const indentOf = (line: number) => firstWrittenColumn(lanes.strip(view.text(line, INDENT_BYTES)));
  const shown = addNotable(selection, context, errors, limit);
  for (const { line } of shown)
    for (let next = line + 1; next <= Math.min(view.lineCount, line + DETAIL_LINES); next++)
      if (indentOf(next) <= indentOf(line) || !selection.add(next, LINE_ALLOWANCE, limit)) break;
  return shown[0]?.line;
}

const counted = new WeakMap<Selection, Set<unknown>>();

/** Adds one line of each shape, under its count. Returns those that fitted. */
export function addNotable(
  selection: Selection,
  { range }: Context,
  lines: Notable[],
  limit: Cost,
): Notable[] {
  const shapes = shapesOf(selection.view);
  const done = counted.get(selection) ?? new Set();
  counted.set(selection, done);
  return lines.filter(({ line, count, isAtLeast }) => {
    const shape = count > 1 ? (shapes.of(line) ?? line) : line;
    if (line < range.first || shapes.isOverwritten(line) || done.has(shape)) return false;
    // A count is left out where it would only interrupt: inside a block that repeats whole, or among the last lines.
    const repeatsWithBlock =
      selection.has(line - 1) && done.has(shapes.of(line - 1)) && shapes.of(line - 1)?.count === count;
    const needsCount = count > (selection.has(line) ? FEW_REPEATS : 1) && !repeatsWithBlock;
    if (!selection.add(line, LINE_ALLOWANCE, limit)) return false;
    done.add(shape);
    if (needsCount)
      selection.addRemark(
        line,
        `${isAtLeast ? 'at least ' : ''}${formatCount(count)} lines like this one`,
        limit,
      );
    return true;
  });
}
