import { SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { oneLine } from '../text/format.js';
import { isAmbientSession, refInStore, storeCommand } from './hints.js';
import { type JournalEntry, readJournal } from './journal.js';
import { idOf } from './layout.js';
import { isReadable, newestFirst, type OutputLocation, sweptError } from './location.js';
import { openSession, type SessionFolder } from './session-folder.js';

const UNSAVED_REASONS: Record<string, string> = {
  fitted: 'fitted and was printed whole, so it was not saved',
  secret: 'was secret, so it was not saved',
};

/** The session's latest run. If that left no file, an older one must not answer for it. */
export function latestOutput(settings: Settings): OutputLocation {
  const folder = openSession(settings, settings.session);
  const [entry] = folder ? readJournal(folder.path) : [];
  if (folder && entry?.unsaved) throw notSavedError(entry, newestSaved(folder), settings);
  if (folder && entry?.file && !isReadable({ folder, file: entry.file }))
    throw sweptError(`the latest run, ${idOf(entry.file)},`, settings);
  const latest = folder && newestSaved(folder);
  if (latest) return latest;
  throw new SpillError(
    'NOT_SAVED',
    `session ${settings.session} has no saved output; output that fits is printed whole and not saved. \`${storeCommand(settings, 'list', '--all')}\` shows other sessions.`,
  );
}

function newestSaved(folder: SessionFolder): OutputLocation | undefined {
  for (const { file, unsaved } of readJournal(folder.path))
    if (file && !unsaved && isReadable({ folder, file })) return { folder, file };
  return newestFirst([folder]).find(isReadable);
}

function notSavedError(
  entry: JournalEntry,
  older: OutputLocation | undefined,
  settings: Settings,
): SpillError {
  const facts = [
    entry.command && oneLine(entry.command, 80),
    entry.exitCode !== null && `exit ${entry.exitCode}`,
  ];
  const identity = facts.some(Boolean) ? ` (${facts.filter(Boolean).join(', ')})` : '';
  const reason =
    Object.entries(UNSAVED_REASONS).find(([key]) => key === entry.unsaved)?.[1] ?? 'could not be saved';
  const olderRef =
    older && refInStore(settings.session, older.file, isAmbientSession(settings.session, settings));
  const way = olderRef
    ? `To use the newest saved run, name it: \`${storeCommand(settings, 'show', olderRef)}\`.`
    : 'Run it with --threshold 0 to save it anyway.';
  return new SpillError('NOT_SAVED', `the latest run${identity} ${reason}. ${way}`);
}
