import { SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { oneLine } from '../text/format.js';
import { maskStoredCommand } from '../trust/secrets/secrets.js';
import { isAmbientSession, refInStore, storeCommand } from './hints.js';
import { endsInTornEntry, type JournalEntry, readJournal } from './journal.js';
import { idOf } from './layout.js';
import { isReadable, newestFirst, type OutputLocation, sweptError } from './location.js';
import { currentOwner, processStat } from './owner.js';
import { openSession, type SessionFolder } from './session-folder.js';
import { readSidecar } from './sidecar.js';

const UNSAVED_REASONS: Record<string, string> = {
  fitted: 'fitted and was printed whole, so it was not saved',
  secret: 'was secret, so it was not saved',
};

/** The session's latest run. If that left no file, an older one must not answer for it. */
export function latestOutput(settings: Settings): OutputLocation {
  const folder = openSession(settings, settings.session);
  const [entry] = folder ? otherRuns(folder) : [];
  const newest = folder && newestSaved(folder);
  if (folder && endsInTornEntry(folder.path))
    throw notSavedError(
      "is unknown, because the last entry in the session's journal is damaged",
      newest,
      settings,
    );
  if (entry?.unsaved) throw notSavedError(whyUnsaved(entry, settings), newest, settings, entry.unsaved);
  if (folder && entry?.file && !isReadable({ folder, file: entry.file }))
    throw sweptError(`the latest run, ${idOf(entry.file)},`, settings);
  if (newest) return newest;
  throw new SpillError(
    'NOT_SAVED',
    `session ${settings.session} has no saved output; output that fits is printed whole and not saved. \`${storeCommand(settings, 'list', '--all')}\` shows other sessions.`,
  );
}

/** Newest first, without the runs that this process is a part of: `spill -c 'spill read | sort'` means the one before. */
function* otherRuns(folder: SessionFolder): Generator<JournalEntry> {
  for (const entry of readJournal(folder.path))
    if (entry.exitCode !== null || !entry.file || !isInsideRun({ folder, file: entry.file })) yield entry;
}

function isInsideRun({ folder, file }: OutputLocation): boolean {
  const { state, owner, commandPid } = readSidecar(folder.pathOf(file)) ?? {};
  if (state !== 'running' || !commandPid || owner?.scope !== currentOwner().scope) return false;
  if (process.pid === commandPid) return true;
  for (let pid: number | undefined = process.ppid; pid; pid = processStat(pid)?.parent)
    if (pid === commandPid) return true;
  return false;
}

function newestSaved(folder: SessionFolder): OutputLocation | undefined {
  for (const { file, unsaved } of otherRuns(folder))
    if (file && !unsaved && isReadable({ folder, file })) return { folder, file };
  return newestFirst([folder]).find((output) => isReadable(output) && !isInsideRun(output));
}

/** Completes a sentence that starts with the run's name. */
export function whyUnsaved({ command, exitCode, unsaved }: JournalEntry, { env }: Settings): string {
  const facts = [
    command && oneLine(maskStoredCommand(command, env), 80),
    exitCode !== null && `exit ${exitCode}`,
  ].filter(Boolean);
  const reason =
    Object.entries(UNSAVED_REASONS).find(([key]) => key === unsaved)?.[1] ?? 'could not be saved';
  return facts.length > 0 ? `(${facts.join(', ')}) ${reason}` : reason;
}

function notSavedError(
  why: string,
  older: OutputLocation | undefined,
  settings: Settings,
  unsaved?: JournalEntry['unsaved'],
): SpillError {
  const olderRef =
    older && refInStore(settings.session, older.file, isAmbientSession(settings.session, settings));
  const way = olderRef
    ? `To use the newest saved run, name it: \`${storeCommand(settings, 'show', olderRef)}\`.`
    : unsaved === 'fitted'
      ? 'Run it with --threshold 0 to save it anyway.'
      : 'Run it again.';
  return new SpillError('NOT_SAVED', `the latest run ${why}. ${way}`);
}
