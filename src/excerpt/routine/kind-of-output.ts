import type { Findings } from '../../failures/failure.js';
import { readReports } from '../../failures/reports.js';
import { type Outcome, succeeded } from '../../outcome.js';
import { cleanText } from '../../text/clean.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { isMarkdown } from '../outline/markdown.js';
import {
  isNumbered,
  isSpoken,
  looksLikeRows,
  looksLikeSource,
  opensWithContent,
  probe,
  quotesOtherText,
  shareOf,
  startsAsDiff,
  writtenShare,
} from './content.js';
import { CLOSING_LINES, readEnding, saysItFailed } from './ending.js';
import { type Alarm, alarmsIn } from './notable.js';
import { CI_LOG, LOG_ENTRY, PASSING_TEST, PROGRESS, PROSE, TIMED_ENTRY } from './signs.js';

/**
 * `failure`: something failed, and all of the output may say why. `reported`: the status is no failure, but a test
 * runner or a compiler reports some. `quoted` is content in which no line stands out, such as source code.
 */
export type OutputKind = 'failure' | 'reported' | 'progress' | 'service' | 'content' | 'quoted';

const DOCUMENT_SHARE = 0.35;
const MANUAL = { minProse: 0.2, maxReported: 0.2 };
const START_BYTES = 8 * 1024;

/** Which reply an output needs. In doubt it is content, since that was asked for and loses least by a wrong guess. */
export function kindOfOutput(view: View, outcome: Outcome, findings: () => Findings): OutputKind {
  const hasSucceeded = succeeded(outcome);
  const start = readBytes(view.source, 0, START_BYTES);
  const isCiLog = CI_LOG.test(start.toString('latin1'));
  if (!hasSucceeded && outcome.exitCode !== null)
    return !isCiLog && isOnlyQuoted(view, findings) ? 'quoted' : 'failure';
  const { endsBadly, closesWell, isToolsOwn } = readEnding(view);
  if (!isCiLog && (isMarkdown(cleanText(start)) || isNumbered(view))) return 'quoted';
  // A failure's report quotes source code too, but a tool has the last word in it.
  const hasLastWord = () => isToolsOwn && (endsBadly || closesWell || Boolean(findings().failureCount));
  if (!isCiLog && quotesOtherText(view) && !hasLastWord()) return 'quoted';

  const texts = probe(view);
  const passingShare = shareOf(texts, PASSING_TEST);
  if (!isCiLog && passingShare < 0.3 && looksLikeRows(view)) return 'content';
  const isLog = Math.max(shareOf(texts, LOG_ENTRY), shareOf(texts, TIMED_ENTRY)) > 0.5;
  if (!isCiLog && isLog && !closesWell && !findings().failureCount && !(endsBadly && !hasSucceeded))
    return 'service';

  const { failures, failureCount, totals } = findings();
  const hasFailedStep = () => alarmsIn(view).some(({ text }) => saysItFailed(text));
  if (isCiLog && (!hasSucceeded || hasFailedStep())) return 'failure';
  const mayBeDocument = !isCiLog && !endsBadly && !closesWell;
  if (failures.length > 0 && mayBeDocument && isManual(view, findings())) return 'quoted';
  if (failures.length > 0) return hasSucceeded ? 'reported' : 'failure';
  if (endsBadly) return 'failure';
  const calm = !isCiLog && opensWithContent(view) ? 'content' : 'progress';
  if (failureCount === 0 && totals.length > 0) return calm;
  if (mayBeDocument && writtenShare(view) > DOCUMENT_SHARE) return 'content';
  if (!hasSucceeded && alarmsIn(view).some(isSpokenError)) return 'failure';
  if (!closesWell && !isCiLog && passingShare + shareOf(texts, PROGRESS) <= 0.6) return 'content';
  return hasFailedStep() ? 'failure' : calm;
}

/** `git diff --exit-code` and `cat a.py missing.py` fail, yet print what was asked for, and at most a closing complaint. */
function isOnlyQuoted(view: View, findings: () => Findings): boolean {
  return (
    (startsAsDiff(view) || looksLikeSource(view)) &&
    findings().failures.length === 0 &&
    !readEnding(view).isToolsOwn &&
    !alarmsIn(view).some((alarm) => isSpokenError(alarm) && alarm.line <= view.lineCount - CLOSING_LINES)
  );
}

/** A manual may quote a report, but is not mostly one. */
function isManual(view: View, { explained }: Findings): boolean {
  const reportedLines = explained.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  return shareOf(probe(view), PROSE) > MANUAL.minProse && reportedLines < view.lineCount * MANUAL.maxReported;
}

function isSpokenError({ isError, text }: Alarm): boolean {
  return isError && isSpoken(text);
}

/** Whether an output is something that was asked for, such as a file or rows of data, and not a log. */
export function isContent(view: View, outcome: Outcome): boolean {
  const kind = kindOfOutput(view, outcome, () => readReports(view));
  return kind === 'content' || kind === 'quoted';
}
