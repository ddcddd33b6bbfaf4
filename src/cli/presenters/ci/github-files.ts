import { appendFileSync, statSync } from 'node:fs';
import type { Reply } from '../../../capture/reply.js';
import { describeOutcome } from '../../../outcome.js';
import { oneLine } from '../../../text/format.js';

/** GitHub drops the whole of a step's summary past this size. */
const MAX_SUMMARY_BYTES = 1024 * 1024;

/** Everything that came from the command stands in a code fence that it cannot close. */
export function appendSummary(summaryPath: string, reply: Reply): void {
  const text = `${reply.command === undefined ? '' : `$ ${oneLine(reply.command)}\n`}${reply.text}`;
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const summary = `\n### spill: ${describeOutcome(reply)}\n\n${fence}text\n${text}${fence}\n`;
  const usedBytes = statSync(summaryPath, { throwIfNoEntry: false })?.size ?? 0;
  if (usedBytes + Buffer.byteLength(summary) <= MAX_SUMMARY_BYTES) appendFileSync(summaryPath, summary);
}

/** A store's path has no control characters, so it cannot start another output. */
export function appendPathOutput(outputsPath: string, path: string): void {
  appendFileSync(outputsPath, `spill-path=${path}\n`);
}
