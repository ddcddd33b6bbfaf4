// Two runs side by side: which failures are new, gone or still there, and what else differs.
import { findingsOf } from '../excerpt/findings.js';
import type { Findings } from '../failures/failure.js';
import type { StoredOutput } from '../store/stored-output.js';
import { type ChangedLines, findChangedLines, type UnmatchedLines } from './changed-lines.js';
import { type FailureChanges, matchFailures } from './match-failures.js';

export type ComparedRun = StoredOutput & { findings: Findings };

export interface Comparison {
  newer: ComparedRun;
  older: ComparedRun;
  failures: FailureChanges;
  /** Those that no failure accounts for. */
  lines: ChangedLines;
}

export function compareRuns(newerOutput: StoredOutput, olderOutput: StoredOutput): Comparison {
  const judge = (output: StoredOutput) => ({ ...output, findings: findingsOf(output.view, output.record) });
  const [newer, older] = [judge(newerOutput), judge(olderOutput)];
  const { added, removed, isExact } = findChangedLines(newer.view, older.view);
  const lines = { added: outside(newer.findings, added), removed: outside(older.findings, removed), isExact };
  return { newer, older, failures: matchFailures(newer, older), lines };
}

function outside({ failures }: Findings, { count, numbers }: UnmatchedLines): UnmatchedLines {
  const mentions = new Set(failures.map(({ evidence }) => evidence.mention));
  let next = 0;
  let reportedUpTo = 0;
  // Both lists are in order.
  const others = numbers.filter((line) => {
    for (let failure = failures[next]; failure && failure.first <= line; failure = failures[++next])
      reportedUpTo = Math.max(reportedUpTo, failure.last);
    return line > reportedUpTo && !mentions.has(line);
  });
  return { count: count - (numbers.length - others.length), numbers: others };
}
