import { lstatSync, readdirSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { bestEffort, errorCode, errorMessage, SpillError } from '../errors.js';
import { isStoredName, MAX_FILE_NAME_BYTES } from '../ids.js';
import { readJournal } from './journal.js';
import {
  JOURNAL_NAME,
  OLD_JOURNAL_NAME,
  OUTPUT_SUFFIXES,
  outputFileOf,
  PART_SUFFIX,
  SIDECAR_SUFFIX,
} from './layout.js';
import { checkOwnFolder, type StoreRoot } from './private-files.js';
import { readSidecar } from './sidecar.js';

const JOURNAL_NAMES = [JOURNAL_NAME, OLD_JOURNAL_NAME];

/** Undefined for anything but a regular file, so that a link is never taken for one. */
export function fileStats(path: string): Stats | undefined {
  const stats = bestEffort(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

/** False if the file is gone already, or is no regular file. */
export function removeFile(path: string): boolean {
  try {
    if (!fileStats(path)) return false;
    unlinkSync(path);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw new SpillError('STORE_FAILED', `${errorMessage(error)}. Check the folder's permissions.`);
  }
}

/** A folder that may be a session's. It decides which of its files are spill's, for reading and deleting alike. */
export class SessionFolder {
  readonly root: string;
  readonly session: string;
  readonly path: string;
  private journalled: Set<string | undefined> | undefined;

  /** Undefined if the folder is missing, a link, or someone else's. */
  static open(root: string, session: string): SessionFolder | undefined {
    const isOwn =
      isStoredName(session) && bestEffort(() => checkOwnFolder(join(root, session))) !== undefined;
    return isOwn ? new SessionFolder(root, session) : undefined;
  }

  private constructor(root: string, session: string) {
    this.root = root;
    this.session = session;
    this.path = join(root, session);
  }

  pathOf(name: string): string {
    return this.path + sep + name;
  }

  /** The one rule for what is spill's: a valid sidecar, or a mention in the journal. */
  owns(file: string): boolean {
    if (!isStoredName(file, MAX_FILE_NAME_BYTES)) return false;
    return (
      this.journalled?.has(file) || readSidecar(this.pathOf(file)) !== undefined || this.journalNames(file)
    );
  }

  /** The body's size and times, under its final name or its running one. */
  bodyStats(file: string): Stats | undefined {
    const path = this.pathOf(file);
    // The last try is for a run that ends between the first two.
    return fileStats(path) ?? fileStats(path + PART_SUFFIX) ?? fileStats(path);
  }

  /** The names that may be outputs, each with those of its files that are there. `owns` has the last word. */
  candidates(): Map<string, string[]> {
    const namesByFile = new Map<string, string[]>();
    for (const name of bestEffort(() => readdirSync(this.path)) ?? []) {
      const file = outputFileOf(name);
      if (!name.startsWith('.')) namesByFile.set(file, [...(namesByFile.get(file) ?? []), name]);
    }
    for (const [file, names] of namesByFile)
      if (!names.includes(file + SIDECAR_SUFFIX) && !this.journalNames(file)) namesByFile.delete(file);
    return namesByFile;
  }

  /** When the last run, saved or not, was entered. Undefined if there is no journal. */
  journalTimeMs(): number | undefined {
    return (fileStats(this.pathOf(JOURNAL_NAME)) ?? fileStats(this.pathOf(OLD_JOURNAL_NAME)))?.mtimeMs;
  }

  removeOutput(file: string): void {
    for (const suffix of OUTPUT_SUFFIXES) removeFile(this.pathOf(file + suffix));
  }

  /** The folder itself stays if it holds someone else's file, or a run that has just begun. */
  removeIfUnused(): void {
    if ([...this.candidates().keys()].some((file) => this.owns(file))) return;
    for (const name of JOURNAL_NAMES) removeFile(this.pathOf(name));
    bestEffort(() => rmdirSync(this.path));
  }

  private journalNames(file: string): boolean {
    this.journalled ??= new Set(
      [...readJournal(this.path)].map((entry) => (entry.unsaved ? undefined : entry.file)),
    );
    return this.journalled.has(file);
  }
}

/** False if there is no store yet. Throws if there is one that must not be used. */
export function storeExists({ root, rootIsDefault }: StoreRoot): boolean {
  try {
    if (rootIsDefault) checkOwnFolder(root);
    lstatSync(`${root}${sep}.`);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    if (error instanceof SpillError) throw error;
    throw unreadableStoreError(root, error);
  }
}

function unreadableStoreError(root: string, error: unknown): SpillError {
  return new SpillError(
    'STORE_FAILED',
    `the store ${root} cannot be read (${errorCode(error)}). Set SPILL_DIR or --dir to a folder of your own.`,
  );
}

export function openSession(store: StoreRoot, session: string): SessionFolder | undefined {
  return storeExists(store) ? SessionFolder.open(store.root, session) : undefined;
}

export function sessionFolders(store: StoreRoot): SessionFolder[] {
  if (!storeExists(store)) return [];
  try {
    return readdirSync(store.root).flatMap((name) => SessionFolder.open(store.root, name) ?? []);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw unreadableStoreError(store.root, error);
  }
}
