import { type JournalEntry, readJournal, runKey } from './journal.js';
import { isReadable, type OutputLocation } from './location.js';
import type { SessionFolder } from './session-folder.js';
import type { OutputRecord } from './sidecar.js';

/** Every run that fits looks this far back, so it must be quick. */
const RECENT_RUNS = 20;

/** The runs of the same command in the same folder that came before the one saved as `file`, newest first. */
export function* earlierRuns(
  { folder, file }: OutputLocation,
  record: OutputRecord,
): Generator<JournalEntry> {
  const key = runKey(record);
  if (key === undefined) return;
  let isEarlier = false;
  for (const entry of readJournal(folder.path, key)) {
    if (isEarlier && entry.key === key) yield entry;
    isEarlier ||= entry.file === file;
  }
}

/** Whether one of the command's last few runs in this folder failed and is still saved. */
export function followsSavedFailure(folder: SessionFolder, record: OutputRecord): boolean {
  const key = runKey(record);
  let runsLeft = RECENT_RUNS;
  for (const entry of key === undefined ? [] : readJournal(folder.path, key)) {
    if (entry.key === key && entry.exitCode && savedOutputOf(entry, folder)) return true;
    if (--runsLeft === 0) break;
  }
  return false;
}

/** Undefined if the run left no file, or it has been swept. */
export function savedOutputOf(
  { file, unsaved }: JournalEntry,
  folder: SessionFolder,
): OutputLocation | undefined {
  return file && !unsaved && isReadable({ folder, file }) ? { folder, file } : undefined;
}

/** Completes "its output …" for a run that `savedOutputOf` does not find. */
export function whyMissing({ unsaved }: JournalEntry): string {
  if (unsaved === undefined) return 'has been swept';
  return unsaved === 'fitted' ? 'fitted, so it was not saved' : 'was not saved';
}
