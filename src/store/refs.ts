import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SpillError } from '../errors.js';
import { isStoredName, MAX_FILE_NAME_BYTES } from '../ids.js';
import { invalidOption } from '../settings/quantities.js';
import type { Settings } from '../settings/settings.js';
import { oneLine, shellQuote } from '../text/format.js';
import { LATEST, storeCommand } from './hints.js';
import { type JournalEntry, readJournal } from './journal.js';
import { latestOutput, whyUnsaved } from './latest.js';
import { callOf, DEFAULT_EXTENSION, PART_SUFFIX } from './layout.js';
import { isReadable, type OutputLocation, sweptError } from './location.js';
import { openSession, SessionFolder, sessionFolders } from './session-folder.js';
import { readSweptLog } from './swept-log.js';

const MAX_REF_LENGTH = 4096;
const NAMED_CHOICES = 5;

export function isLatest(ref: string | undefined): ref is undefined | typeof LATEST {
  return ref === undefined || ref === LATEST;
}

/**
 * Finds the output that a call id, `session/call` or path names; with none, this session's latest run.
 * `realTool` is the program, such as `grep`, that someone who names another file may have meant to wrap.
 */
export function resolveRef(ref: string | undefined, settings: Settings, realTool?: string): OutputLocation {
  if (isLatest(ref)) return latestOutput(settings);
  const found = findRef(ref, settings);
  if (found) return found;
  throw missingRefError(ref, settings, realTool);
}

/** Undefined if the ref names no output. */
export function findRef(ref: string, settings: Settings): OutputLocation | undefined {
  if (typeof ref !== 'string' || !/^[^\0]+$/.test(ref) || ref.length > MAX_REF_LENGTH)
    throw invalidOption(
      'a ref',
      'a call id, session/call or a path',
      ref,
      'Leave it out for the latest run.',
    );
  const matches = findById(ref, settings);
  if (matches.length <= 1) return matches[0] ?? findByPath(resolve(settings.cwd, ref));
  const choices = matches.slice(0, NAMED_CHOICES).map(({ folder, file }) => `${folder.session}/${file}`);
  throw new SpillError(
    'AMBIGUOUS_REF',
    `${matches.length} outputs have the id ${ref}. Name one in full: ${choices.join(', ')}`,
  );
}

/** The output at a path, in any store. */
export function findByPath(path: string): OutputLocation | undefined {
  const { root, session, file } = splitPath(path);
  const folder = SessionFolder.open(root, session);
  return folder && isReadable({ folder, file }) ? { folder, file } : undefined;
}

function splitPath(path: string): { root: string; session: string; file: string } {
  const file = basename(path, PART_SUFFIX);
  return { root: dirname(dirname(path)), session: basename(dirname(path)), file };
}

function splitId(ref: string): { session?: string; id: string } | undefined {
  const words = ref.split('/');
  if (words.length > 2 || !words.every((word) => isStoredName(word, MAX_FILE_NAME_BYTES))) return undefined;
  return { id: words.pop() as string, session: words.pop() };
}

function findById(ref: string, settings: Settings): OutputLocation[] {
  const { session, id } = splitId(ref) ?? {};
  if (id === undefined) return [];
  const folder = openSession(settings, session ?? settings.session);
  const near = folder ? findInSession(folder, id) : [];
  if (near.length > 0 || session !== undefined) return near;
  return sessionFolders(settings).flatMap((other) =>
    other.session === settings.session ? [] : findInSession(other, id),
  );
}

function findInSession(folder: SessionFolder, id: string): OutputLocation[] {
  const readable = (files: string[]) => files.map((file) => ({ folder, file })).filter(isReadable);
  const named = readable([`${id}.${DEFAULT_EXTENSION}`, id]);
  if (named.length > 0) return named.slice(0, 1);
  return readable([...folder.candidates().keys()].filter((file) => callOf(file) === id));
}

function missingRefError(ref: string, settings: Settings, realTool?: string): SpillError {
  const shown = oneLine(ref);
  const { program, cwd } = settings;
  if (existsSync(resolve(cwd, ref))) {
    const wrapping = realTool ? ` For the real ${realTool}, use \`${program} -- ${realTool} …\`.` : '';
    return new SpillError(
      'OUTSIDE_STORE',
      `${shown} is not an output in a spill store. \`${program} show ${shellQuote(shown)}\` saves a copy of a log file to read and search.${wrapping}`,
    );
  }
  const unsaved = unsavedRun(ref, settings);
  if (unsaved) return new SpillError('NOT_SAVED', `${shown} ${whyUnsaved(unsaved, settings)}. Run it again.`);
  if (wasSwept(ref, settings)) return sweptError(shown, settings);
  return new SpillError(
    'UNKNOWN_REF',
    `no output or file "${shown}" was found; it may be mistyped, cleared or swept long ago. \`${storeCommand(settings, 'list', '--all')}\` shows what is saved.`,
  );
}

/** A run that had a file while it ran. */
function unsavedRun(ref: string, settings: Settings): JournalEntry | undefined {
  const { root, session = settings.session, id } = placeOf(ref, settings);
  const entries = SessionFolder.open(root, session) ? [...readJournal(join(root, session))] : [];
  return entries.find(({ file, unsaved }) => unsaved && file && [file, callOf(file)].includes(id));
}

function placeOf(ref: string, settings: Settings): { root: string; session?: string; id: string } {
  const path = splitPath(resolve(settings.cwd, ref));
  const asId = splitId(ref);
  return asId ? { root: settings.root, ...asId } : { ...path, id: path.file };
}

function wasSwept(ref: string, settings: Settings): boolean {
  const { root, session, id } = placeOf(ref, settings);
  return readSweptLog(root).some(
    (swept) => (session ?? swept.session) === swept.session && [swept.file, callOf(swept.file)].includes(id),
  );
}
