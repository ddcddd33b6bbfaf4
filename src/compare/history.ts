import type { Precedent } from '../excerpt/ranking/rank.js';
import { findFailures } from '../failures/general/general-reader.js';
import { type Sample, type SampleSize, sampleSizeFor, takeSample } from '../failures/general/sample.js';
import type { Settings } from '../settings/settings.js';
import { earlierRuns, savedOutputOf } from '../store/earlier-runs.js';
import type { JournalEntry } from '../store/journal.js';
import type { Pointer } from '../store/pointer.js';
import { findByPath } from '../store/refs.js';
import type { OutputRecord } from '../store/sidecar.js';
import { openOutput, type StoredOutput } from '../store/stored-output.js';
import { formatAge } from '../text/format.js';
import type { View } from '../text/view.js';
import type { Provenance } from '../trust/provenance.js';
import { describeChanges, matchFailures } from './match-failures.js';
import { compareWithPass } from './novelty.js';

/** What earlier runs of the same command add to a failing excerpt. */
export interface History {
  sample: Sample;
  precedent?: Precedent;
  /** How this run compares with the previous one. */
  note: string;
  /** Of the runs that were read. */
  provenances: Provenance[];
}

/** Larger outputs would take longer to compare than anyone wants to wait for an excerpt. */
const MAX_COMPARED_BYTES = 32 * 1024 * 1024;

/** Undefined for a command's first run. */
export function consultHistory(
  view: View,
  record: OutputRecord,
  saved: Pointer,
  settings: Settings,
): History | undefined {
  const location = record.command === undefined ? undefined : findByPath(saved.path);
  if (!location) return undefined;
  let previous: JournalEntry | undefined;
  let lastPass: JournalEntry | undefined;
  for (const entry of earlierRuns(location, record)) {
    // A run without a status is still going, or was killed.
    if (entry.exitCode !== null) previous ??= entry;
    if (entry.exitCode !== 0) continue;
    lastPass = entry;
    break;
  }
  if (!previous) return undefined;

  const provenances: Provenance[] = [];
  const withOutput = <T>(
    entry: JournalEntry | undefined,
    use: (output: StoredOutput) => T,
  ): T | undefined => {
    const found = entry && view.source.size <= MAX_COMPARED_BYTES && savedOutputOf(entry, location.folder);
    if (!found) return undefined;
    const output = openOutput(found, settings);
    try {
      if (output.view.source.size > MAX_COMPARED_BYTES) return undefined;
      provenances.push(output.record);
      return use(output);
    } finally {
      output.close();
    }
  };

  const novelty = withOutput(lastPass, (passing) => compareWithPass(view.source, passing.view.source));
  const size = sampleSizeFor(settings.budgetTokens);
  const sample = takeSample(view, size, novelty?.places);
  const changes =
    previous === lastPass
      ? undefined
      : withOutput(previous, (older) => countChanges(view, sample, older.view, size));
  const outcome = previous === lastPass ? 'passed' : `also failed (exit ${previous.exitCode})`;
  const way = savedOutputOf(previous, location.folder) ? ` See \`${saved.program} diff ${saved.ref}\`.` : '';
  const note = `The previous run, ${formatAge(previous.atMs)} ago, ${outcome}.${changes ? ` Failures: ${changes}.` : ''}${way}`;
  return { sample, precedent: novelty?.precedent, note, provenances };
}

/** Undefined if there are none, or too many to be sure of. */
function countChanges(view: View, sample: Sample, older: View, size: SampleSize): string | undefined {
  const olderSample = sample.hasEveryError ? takeSample(older, size) : undefined;
  if (!olderSample?.hasEveryError) return undefined;
  const [now, before] = [findFailures(view, sample.lines), findFailures(older, olderSample.lines)];
  return now.length + before.length > 0 ? describeChanges(matchFailures(now, before)) : undefined;
}
