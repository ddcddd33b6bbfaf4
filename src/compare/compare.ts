import { type Failure, findFailures } from '../failures/general/general-reader.js';
import { type SampleSize, takeSample } from '../failures/general/sample.js';
import { succeeded } from '../outcome.js';
import type { StoredOutput } from '../store/stored-output.js';
import { type ChangedLines, findChangedLines, type UnmatchedLines } from './changed-lines.js';
import { type FailureChanges, matchFailures } from './match-failures.js';

export interface Comparison {
  failures: FailureChanges;
  /** False if a run has more errors than were read. */
  hasEveryFailure: boolean;
  /** Those outside the failures. */
  lines: ChangedLines;
}

const DIFF_SAMPLE: SampleSize = { tailLines: 20_000, places: 600, placesPerKind: 200 };

export function compareRuns(newer: StoredOutput, older: StoredOutput): Comparison {
  const [now, before] = [failuresOf(newer), failuresOf(older)];
  const { added, removed, isExact } = findChangedLines(newer.view, older.view);
  return {
    failures: matchFailures(now.failures, before.failures),
    hasEveryFailure: now.isComplete && before.isComplete,
    lines: { added: outside(now.failures, added), removed: outside(before.failures, removed), isExact },
  };
}

/** A run that passed has none, whatever it printed. */
function failuresOf({ view, record }: StoredOutput): { failures: Failure[]; isComplete: boolean } {
  if (succeeded(record) || view.lineCount === 0) return { failures: [], isComplete: true };
  const { lines, hasEveryError } = takeSample(view, DIFF_SAMPLE);
  return { failures: findFailures(view, lines), isComplete: hasEveryError };
}

function outside(failures: Failure[], { count, numbers }: UnmatchedLines): UnmatchedLines {
  const reported = new Set(failures.flatMap(({ lines }) => lines));
  const others = numbers.filter((line) => !reported.has(line));
  return { count: count - (numbers.length - others.length), numbers: others };
}
