import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { bestEffort, errorMessage, SpillError } from '../../errors.js';

/** One file's content before and after. Undefined means that there is no file. */
export interface Change {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** For a new file. */
  mode?: number;
}

export function refusal(path: string, cause: string, advice: string): SpillError {
  return new SpillError('UNUSABLE_SETTINGS', `${path}: ${cause}. Nothing was changed. ${advice}`);
}

export function readText(path: string): string | undefined {
  if (!bestEffort(() => lstatSync(path))) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw refusal(path, `cannot be read (${errorMessage(error)})`, 'Repair it and try again.');
  }
}

export function changeTo(path: string, after: string | undefined, mode?: number): Change {
  return { path, before: readText(path), after, mode };
}

/** The folders that writing this file would create, deepest first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Makes all of the changes, in order, or none. */
export function applyChanges(changes: Change[]): void {
  for (const [position, { path, after, mode }] of changes.entries()) {
    try {
      putFile(path, after, mode);
    } catch (error) {
      for (const done of changes.slice(0, position).reverse()) {
        bestEffort(() => putFile(done.path, done.before, done.mode));
      }
      throw refusal(path, `cannot be written (${errorMessage(error)})`, 'Make it writable and try again.');
    }
  }
}

/** A harness may read the file at any moment, so it is replaced whole. A link to it, its mode and its owner stay. */
function putFile(path: string, content: string | undefined, newMode = 0o600): void {
  if (content === undefined) {
    rmSync(path, { force: true });
    return;
  }
  const old = bestEffort(() => statSync(path));
  const target = old ? realpathSync(path) : path;
  if (old) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true, mode: 0o755 });
  const draft = `${target}.spill-${process.pid}`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flag: 'wx', flush: true });
    if (old) bestEffort(() => chownSync(draft, old.uid, old.gid));
    chmodSync(draft, old ? old.mode | (newMode & 0o100) : newMode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
