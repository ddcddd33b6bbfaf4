import type { Findings } from '../../failures/failure.js';
import { CHATTER, PASS, RULE, traitsOf } from '../../failures/general/signals.js';
import { isCiJob } from '../../failures/general/steps.js';
import { holds, mergeRanges } from '../../failures/ranges.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import { addFailures, type FailingOptions } from '../failing/failing.js';
import type { Selection } from '../selection.js';
import { addErrors, addNotable, type Context, errorsIn, share } from './add-notable.js';
import { writtenLines } from './content.js';
import { firstSearchedLine, type Notable, rareLinesIn } from './notable.js';
import { hasManyLoneShapes } from './rare.js';

const FEW_LEADS = 8;
const BANNER_LINES = 15;

/** The excerpt of a failure, and the rare lines that no report explains. */
export function addFailuresAndRareLines(
  selection: Selection,
  context: Context,
  findings: Findings,
  { hasSucceeded, ...options }: FailingOptions & { hasSucceeded: boolean },
): number | undefined {
  const { view } = selection;
  const shapes = shapesOf(view);
  // A display's old frames need no explaining either.
  const explained = mergeRanges([...findings.explained, ...shapes.overwrittenRanges()]);
  const isUnexplained = ({ line }: Notable) => !holds(explained, line);
  const isVaried = hasManyLoneShapes(shapes);
  // In a varied log, such as a CI job's, a rare line adds nothing to a report or to the ranking.
  const isReported = findings.failures.length > 0;
  const rare = isVaried && (isReported || isCiJob(view, context.range)) ? [] : rareLinesIn(view);
  // Beside a report, a tool's banner and its chatter are padding, however rare.
  const tellsMore = ({ line }: Notable) =>
    !isReported ||
    (line > BANNER_LINES && !(traitsOf(writtenLines(view, line, 1).join()) & (CHATTER | RULE | PASS)));
  const leads = [...context.stderrLines, ...rare.filter(tellsMore)].filter(isUnexplained);
  // Where all else is routine, a few rare lines are the best lead there is, and must not be left without room.
  const comeFirst = !isReported && !isVaried && leads.length <= FEW_LEADS;
  const shownFirst = comeFirst ? addNotable(selection, context, leads, share(selection, 0.15, 60)) : [];
  const first = Math.max(context.range.first, hasSucceeded ? firstSearchedLine(view) : 1);
  if (first > context.range.first) {
    const earlier = errorsIn(selection).filter(({ line }) => line < first);
    addErrors(selection, context, earlier, share(selection, 0.15));
  }
  const range = { ...context.range, first };
  const readFrom = addFailures(selection, { ...findings, explained }, { ...options, range });
  addNotable(selection, context, leads, share(selection, isReported ? 0.04 : 0.08));
  return readFrom ?? shownFirst[0]?.line;
}
