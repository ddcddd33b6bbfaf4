import type { SurveyedOutput, SurveyedSession } from './survey.js';

export interface RetentionPolicy {
  ttlMs: number;
  /** No quota if absent. */
  maxBytes?: number;
  /**
   * For a sweep that nobody asked for. It spares what a reply has just named: the newest output, and the run
   * before it of the same command. Once over the quota it makes some room, so that the next run need not sweep again.
   */
  isAutomatic?: boolean;
}

export interface SweepPlan {
  expired: SurveyedSession[];
  /** The expired sessions' outputs, then the oldest of the rest. */
  removed: SurveyedOutput[];
  kept: SurveyedOutput[];
}

/** Even with a TTL of 0, a run must not sweep away the output that it has just saved. */
const LEAST_AUTOMATIC_TTL_MS = 1000;
export const AUTOMATIC_TARGET_SHARE = 0.9;

export function totalBytes(outputs: { bytes: number }[]): number {
  return outputs.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function planSweep(sessions: SurveyedSession[], policy: RetentionPolicy, nowMs: number): SweepPlan {
  const { ttlMs, maxBytes = Number.POSITIVE_INFINITY, isAutomatic = false } = policy;
  const oldestFirst = sessions
    .flatMap(({ outputs }) => outputs)
    .sort((a, b) => a.lastActivityMs - b.lastActivityMs);
  const newest = oldestFirst.findLast(({ isLive }) => !isLive);
  const justEnded = oldestFirst.filter(
    (output) => isAutomatic && (output === newest || output.isHandingOver),
  );
  const justNamed = new Set(justEnded.flatMap((output) => [output, previousRun(output, oldestFirst)]));
  const isSpared = ({ isLive, isHandingOver }: SurveyedOutput) => isLive || (isAutomatic && isHandingOver);

  const leastIdleMs = isAutomatic ? Math.max(ttlMs, LEAST_AUTOMATIC_TTL_MS) : ttlMs;
  // File times have fractions of a millisecond, and the clock has none.
  const expired = sessions.filter(
    ({ lastActivityMs, outputs }) =>
      nowMs - Math.floor(lastActivityMs) >= leastIdleMs && !outputs.some(isSpared),
  );
  const removed = new Set(expired.flatMap(({ outputs }) => outputs));

  let bytes = totalBytes(oldestFirst) - totalBytes([...removed]);
  const targetBytes = isAutomatic && bytes > maxBytes ? maxBytes * AUTOMATIC_TARGET_SHARE : maxBytes;
  for (const output of oldestFirst) {
    if (bytes <= targetBytes) break;
    if (removed.has(output) || isSpared(output) || justNamed.has(output)) continue;
    removed.add(output);
    bytes -= output.bytes;
  }
  return { expired, removed: [...removed], kept: oldestFirst.filter((output) => !removed.has(output)) };
}

function previousRun(run: SurveyedOutput, oldestFirst: SurveyedOutput[]): SurveyedOutput | undefined {
  if (run.runKey === undefined) return undefined;
  return oldestFirst
    .slice(0, oldestFirst.indexOf(run))
    .findLast(({ runKey, folder }) => runKey === run.runKey && folder === run.folder);
}
