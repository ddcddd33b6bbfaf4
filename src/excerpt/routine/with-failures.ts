import type { Findings } from '../../failures/failure.js';
import { isCiJob } from '../../failures/general/steps.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import { addFailures, type FailingOptions } from '../failing/failing.js';
import type { Selection } from '../selection.js';
import { addNotable, type Context, share } from './add-notable.js';
import { rareLinesIn } from './notable.js';
import { hasManyLoneShapes } from './rare.js';

/** The excerpt of a failure, and the rare lines that no report explains. */
export function addFailuresAndRareLines(
  selection: Selection,
  context: Context,
  findings: Findings,
  options: FailingOptions,
): number | undefined {
  const { view } = selection;
  const shapes = shapesOf(view);
  // A display's old frames need no explaining either.
  const explained = [...findings.explained, ...shapes.overwrittenRanges()].sort((a, b) => a.first - b.first);
  // Each step of a CI job starts with lines that are rare and tell nothing.
  const rare = hasManyLoneShapes(shapes) && isCiJob(view, context.range) ? [] : rareLinesIn(view);
  const unexplained = [...context.stderrLines, ...rare].filter(
    ({ line }) => !explained.some(({ first, last }) => first <= line && line <= last),
  );
  // Without a report, a rare line is the best lead there is, and the ranking may leave no room for it.
  const isReported = findings.failures.length > 0;
  const firstRare = isReported ? [] : addNotable(selection, context, unexplained, share(selection, 0.15, 60));
  const readFrom = addFailures(selection, { ...findings, explained }, { ...options, range: context.range });
  if (isReported) addNotable(selection, context, unexplained, share(selection, 0.05));
  return readFrom ?? firstRare[0]?.line;
}
