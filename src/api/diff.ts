import { compareRuns } from '../compare/compare.js';
import { type DiffReport, reportDiff } from '../compare/report.js';
import { previousRun } from '../compare/runs.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { resolveRef } from '../store/refs.js';
import { openOutput, openRef, type StoredOutput } from '../store/stored-output.js';
import { storedFields } from './stored-reply.js';

export type DiffedRun = ReturnType<typeof storedFields>;

export interface DiffResult extends DiffReport {
  newer: DiffedRun;
  older: DiffedRun;
}

/** What changed between two runs. By default, the latest run and the previous run of the same command. */
export async function diff(ref?: string, olderRef?: string, options: Options = {}): Promise<DiffResult> {
  const settings = resolveSettings(options);
  const newer = openRef(ref, settings, 'diff');
  let older: StoredOutput | undefined;
  try {
    older = openOutput(
      olderRef === undefined ? previousRun(newer, settings) : resolveRef(olderRef, settings, 'diff'),
      settings,
    );
    const report = reportDiff(compareRuns(newer, older), settings.budgetTokens);
    return { newer: storedFields(newer), older: storedFields(older), ...report };
  } finally {
    newer.close();
    older?.close();
  }
}
