import { runKey } from './journal.js';
import { PART_SUFFIX } from './layout.js';
import { isOwnerAlive } from './owner.js';
import { fileStats, type SessionFolder } from './session-folder.js';
import { readSidecar } from './sidecar.js';

/** Without a sidecar to name its owner, an unfinished output is live until it has been still for this long. */
const OWNERLESS_LIVE_MS = 60_000;
/** Long enough for a run that has ended to print its path. */
const HANDOVER_MS = 3000;

export interface SurveyedOutput {
  folder: SessionFolder;
  file: string;
  /** The sidecar's included. */
  bytes: number;
  lastActivityMs: number;
  isLive: boolean;
  /** It has only just ended, and another process is about to print its path. */
  isHandingOver: boolean;
  /** The same for the runs of one command in one folder. Absent until the run has a status. */
  runKey?: string;
}

export interface SurveyedSession {
  folder: SessionFolder;
  outputs: SurveyedOutput[];
  lastActivityMs: number;
}

/** Undefined for a folder in which nothing is spill's. */
export function surveySession(folder: SessionFolder): SurveyedSession | undefined {
  const outputs = [...folder.candidates()].flatMap(
    ([file, names]) => surveyOutput(folder, file, names) ?? [],
  );
  const journalTimeMs = folder.journalTimeMs();
  if (outputs.length === 0 && journalTimeMs === undefined) return undefined;
  const lastActivityMs = outputs.reduce(
    (last, output) => Math.max(last, output.lastActivityMs),
    journalTimeMs ?? 0,
  );
  return { folder, outputs, lastActivityMs };
}

function surveyOutput(folder: SessionFolder, file: string, names: string[]): SurveyedOutput | undefined {
  const record = readSidecar(folder.pathOf(file));
  if (!record && !folder.owns(file)) return undefined;
  const stats = names.flatMap((name) => fileStats(folder.pathOf(name)) ?? []);
  if (stats.length === 0) return undefined;
  const lastActivityMs = Math.max(...stats.map(({ mtimeMs }) => mtimeMs));
  const idleMs = Date.now() - lastActivityMs;
  const isWriterAlive = () =>
    record?.owner ? isOwnerAlive(record.owner, lastActivityMs) : idleMs < OWNERLESS_LIVE_MS;
  // The final sidecar is written before the body takes its final name.
  const isUnfinished = !names.includes(file) && (!record || names.includes(file + PART_SUFFIX));
  return {
    folder,
    file,
    bytes: stats.reduce((sum, { size }) => sum + size, 0),
    lastActivityMs,
    isLive:
      record?.state === 'running' || (isUnfinished && record?.state !== 'interrupted' && isWriterAlive()),
    runKey: record && record.exitCode !== null ? runKey(record) : undefined,
    isHandingOver: idleMs < HANDOVER_MS && record?.owner?.pid !== process.pid && isWriterAlive(),
  };
}
