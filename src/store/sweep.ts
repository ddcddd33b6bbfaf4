import { bestEffort } from '../errors.js';
import { checkId, isStoredName } from '../ids.js';
import type { StoreRoot } from './private-files.js';
import { planSweep, type RetentionPolicy, type SweepPlan, totalBytes } from './retention.js';
import { openSession, sessionFolders } from './session-folder.js';
import { surveySession } from './survey.js';
import { extendSweptLog } from './swept-log.js';

export interface Removal {
  removedSessions: number;
  removedOutputs: number;
  freedBytes: number;
  keptOutputs: number;
  keptBytes: number;
  /** Those of the kept outputs that are still being written. */
  liveOutputs: number;
}

export function planStoreSweep(store: StoreRoot, policy: RetentionPolicy): SweepPlan {
  const sessions = sessionFolders(store).flatMap((folder) => surveySession(folder) ?? []);
  return planSweep(sessions, policy, Date.now());
}

export function summarize({ expired, removed, kept }: SweepPlan): Removal {
  return {
    removedSessions: expired.length,
    removedOutputs: removed.length,
    freedBytes: totalBytes(removed),
    keptOutputs: kept.length,
    keptBytes: totalBytes(kept),
    liveOutputs: kept.filter(({ isLive }) => isLive).length,
  };
}

export function applySweep({ root }: StoreRoot, plan: SweepPlan): Removal {
  remove(plan);
  const swept = plan.removed.map(({ folder, file }) => ({ session: folder.session, file }));
  if (swept.length > 0) bestEffort(() => extendSweptLog(root, swept));
  return summarize(plan);
}

/** Removes the sessions that have been idle for `ttlMs`, then the oldest outputs over the quota. */
export function sweepStore(store: StoreRoot, policy: RetentionPolicy): Removal {
  return applySweep(store, planStoreSweep(store, policy));
}

/** Removes a session, all but its live runs. One that is absent gives zeros. */
export function clearSession(store: StoreRoot, session: string): Removal {
  const folder = openSession(
    store,
    isStoredName(session) && !session.startsWith('-') ? session : checkId('session', session),
  );
  const surveyed = folder && surveySession(folder);
  const outputs = surveyed?.outputs ?? [];
  const kept = outputs.filter(({ isLive }) => isLive);
  const plan: SweepPlan = {
    expired: surveyed && kept.length === 0 ? [surveyed] : [],
    removed: outputs.filter(({ isLive }) => !isLive),
    kept,
  };
  remove(plan);
  return summarize(plan);
}

function remove({ expired, removed }: SweepPlan): void {
  for (const { folder, file } of removed) folder.removeOutput(file);
  for (const { folder } of expired) folder.removeIfUnused();
}
