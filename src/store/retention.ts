import type { SurveyedOutput, SurveyedSession } from './survey.js';

export interface RetentionPolicy {
  ttlMs: number;
  /** No quota if absent. */
  maxBytes?: number;
  /**
   * For a sweep that nobody asked for. It spares the newest output, whose path has just been printed, and once
   * over the quota it makes some room, so that the next run need not sweep again.
   */
  isAutomatic?: boolean;
}

export interface SweepPlan {
  expired: SurveyedSession[];
  /** The expired sessions' outputs, then the oldest of the rest. */
  removed: SurveyedOutput[];
  kept: SurveyedOutput[];
}

const AUTOMATIC_TARGET_SHARE = 0.9;

export function totalBytes(outputs: { bytes: number }[]): number {
  return outputs.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function planSweep(sessions: SurveyedSession[], policy: RetentionPolicy, nowMs: number): SweepPlan {
  const { ttlMs, maxBytes = Number.POSITIVE_INFINITY, isAutomatic = false } = policy;
  const oldestFirst = sessions
    .flatMap(({ outputs }) => outputs)
    .sort((a, b) => a.lastActivityMs - b.lastActivityMs);
  const newest = oldestFirst.findLast(({ isLive }) => !isLive);
  const isSpared = (output: SurveyedOutput) => output.isLive || (isAutomatic && output.isHandingOver);

  // File times have fractions of a millisecond, and the clock has none.
  const expired = sessions.filter(
    ({ lastActivityMs, outputs }) => nowMs - Math.floor(lastActivityMs) >= ttlMs && !outputs.some(isSpared),
  );
  const removed = new Set(expired.flatMap(({ outputs }) => outputs));

  let bytes = totalBytes(oldestFirst) - totalBytes([...removed]);
  const targetBytes = isAutomatic && bytes > maxBytes ? maxBytes * AUTOMATIC_TARGET_SHARE : maxBytes;
  for (const output of oldestFirst) {
    if (bytes <= targetBytes) break;
    if (removed.has(output) || isSpared(output) || (isAutomatic && output === newest)) continue;
    removed.add(output);
    bytes -= output.bytes;
  }
  return { expired, removed: [...removed], kept: oldestFirst.filter((output) => !removed.has(output)) };
}
