import { appendFileSync, statSync } from 'node:fs';
import type { Reply } from '../../../capture/reply.js';
import type { Failure } from '../../../failures/failure.js';
import { describeOutcome } from '../../../outcome.js';
import { byKind, messageOf, placeOf } from '../../../read/failure-rows.js';
import { formatCount, oneLine, pluralize } from '../../../text/format.js';

/** GitHub drops the whole of a step's summary past this size. */
const MAX_SUMMARY_BYTES = 1024 * 1024;
const MAX_ROWS = 50;

/** A table of the failures, with the excerpt folded under it. All that came from the command stands in code that it cannot close. */
export function appendSummary(summaryPath: string, reply: Reply, failures: Failure[]): void {
  const text = `${reply.command === undefined ? '' : `$ ${oneLine(reply.command)}\n`}${reply.text}`;
  const fence = backticksRound(text, 3);
  const excerpt = `${fence}text\n${text}${fence}`;
  const count = reply.failureCount ? `, ${pluralize(reply.failureCount, 'failure')}` : '';
  const body =
    failures.length > 0
      ? `${table(failures)}\n\n<details><summary>Excerpt</summary>\n\n${excerpt}\n\n</details>`
      : excerpt;
  const summary = `\n### spill: ${describeOutcome(reply)}${count}\n\n${body}\n`;
  const usedBytes = statSync(summaryPath, { throwIfNoEntry: false })?.size ?? 0;
  if (usedBytes + Buffer.byteLength(summary) <= MAX_SUMMARY_BYTES) appendFileSync(summaryPath, summary);
}

function table(failures: Failure[]): string {
  const rows = byKind(failures)
    .slice(0, MAX_ROWS)
    .map((failure) => [oneLine(failure.name ?? ''), messageOf(failure), placeOf(failure) ?? ''].map(cell));
  const rest =
    failures.length > MAX_ROWS ? [[`and ${formatCount(failures.length - MAX_ROWS)} more`, '', '']] : [];
  return [['Failure', 'Message', 'Place'], ['-', '-', '-'], ...rows, ...rest]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** A bar ends a cell even inside code, unless a backslash that is not itself escaped stands before it. */
function cell(text: string): string {
  const ticks = backticksRound(text, 1);
  return text && `${ticks} ${text.replaceAll('\\|', '\\ |').replaceAll('|', '\\|')} ${ticks}`;
}

function backticksRound(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

/** A store's path has no control characters, so it cannot start another output. */
export function appendPathOutput(outputsPath: string, path: string): void {
  appendFileSync(outputsPath, `spill-path=${path}\n`);
}
