import type { Findings } from '../failures/failure.js';
import { type Outcome, succeeded } from '../outcome.js';
import { addCost } from '../reply/cost.js';
import { shapesOf } from '../text/shapes/shapes.js';
import type { FailingOptions } from './failing/failing.js';
import { addHeadAndTail } from './head-and-tail.js';
import type { Context } from './routine/add-notable.js';
import { gapDescriber, UNREAD_NOTE } from './routine/folds.js';
import { errorWindows } from './routine/huge-lines.js';
import { kindOfOutput, type OutputKind } from './routine/kind-of-output.js';
import { type ByteRanges, loneStderrLines } from './routine/notable.js';
import { addContent, addProgress, addServiceMap } from './routine/replies.js';
import { latestRound } from './routine/rounds.js';
import { addFailuresAndRareLines } from './routine/with-failures.js';
import type { Selection } from './selection.js';

export interface Choice {
  outcome: Outcome;
  /** What the tools' reports say. */
  findings(): Findings;
  /** Forces a plain head and tail. */
  headPercent?: number;
  hasOutline?: boolean;
  /** What was written to stderr, if the streams were apart. */
  stderrRanges?: ByteRanges;
  /** What earlier runs say about this one's lines. */
  history?: Pick<FailingOptions, 'precedent' | 'alsoAt'>;
}

/** Descriptions of gaps may take this share of the room. */
const FOLDS_SHARE = 0.04;

/** Fills a selection with the lines that suit the kind of output. Returns the line to read on from, if one stands out. */
export function chooseLines(selection: Selection, choice: Choice): number | undefined {
  const { view } = selection;
  if (choice.headPercent !== undefined) {
    addHeadAndTail(selection, choice.headPercent);
    selection.widenLongLines();
    return undefined;
  }
  const kind = choice.hasOutline ? 'quoted' : kindOfOutput(view, choice.outcome, choice.findings);
  const round = choice.outcome.state === 'running' ? latestRound(view) : undefined;
  const range = round ?? { first: 1, last: view.lineCount };
  if (!shapesOf(view).isWhole) selection.addNote(0, UNREAD_NOTE);
  if (choice.findings().failures.length === 0 && (kind !== 'quoted' || choice.hasOutline))
    for (const { line, span } of errorWindows(view))
      selection.addWindow(line, span, addCost(selection.spent, selection.left, 0.7));

  const stderrLines = loneStderrLines(view, choice.stderrRanges);
  const readFrom = addLines(selection, kind, choice, { range, stderrLines });
  if (round && !selection.has(1)) selection.addNote(0, `the latest round starts at line ${round.first}`);
  if (kind === 'content' || kind === 'quoted') selection.widenLongLines();
  // A service's map has given the counts already.
  if (kind !== 'service')
    selection.describeGaps(gapDescriber(view), addCost(selection.spent, selection.room, FOLDS_SHARE));
  return readFrom;
}

function addLines(
  selection: Selection,
  kind: OutputKind,
  choice: Choice,
  context: Context,
): number | undefined {
  switch (kind) {
    case 'progress':
      return addProgress(selection, context, choice.findings().totals);
    case 'service':
      return addServiceMap(selection, context);
    case 'content':
    case 'quoted':
      return addContent(selection, context, kind === 'quoted');
    case 'failure':
    case 'reported':
      return addFailuresAndRareLines(selection, context, choice.findings(), {
        ...choice.history,
        hasSucceeded: succeeded(choice.outcome),
        reportedOnly: kind === 'reported',
      });
  }
}
