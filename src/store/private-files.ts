import {
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { bestEffort, errorCode, SpillError } from '../errors.js';
import { sleepSync } from '../sleep-sync.js';

export interface StoreRoot {
  root: string;
  rootIsDefault: boolean;
}

const FOLDER_MODE = 0o700;
const FILE_MODE = 0o600;
const IN_USE_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_ATTEMPTS = 10;
const RENAME_PAUSE_MS = 10;

/** Makes the session's folder if need be, and says whether it did. */
export function ensureSessionFolder(store: StoreRoot, session: string): { folder: string; isNew: boolean } {
  if (mkdirSync(store.root, { recursive: true, mode: FOLDER_MODE })) chmodSync(store.root, FOLDER_MODE);
  // Anyone can plant the default root in a shared temporary folder. A root that the user named is their choice.
  if (store.rootIsDefault) claimFolder(store.root);
  const folder = join(store.root, session);
  const isNew = mkdirSync(folder, { recursive: true, mode: FOLDER_MODE }) !== undefined;
  if (isNew) chmodSync(folder, FOLDER_MODE);
  checkOwnFolder(folder);
  return { folder, isNew };
}

function claimFolder(folder: string): void {
  if ((checkOwnFolder(folder) & 0o777) !== FOLDER_MODE) chmodSync(folder, FOLDER_MODE);
}

/** Refuses a symlink or someone else's folder, and returns the mode of any other. */
export function checkOwnFolder(folder: string): number {
  const stats = lstatSync(folder);
  const isForeign = process.getuid !== undefined && stats.uid !== process.getuid();
  if (stats.isDirectory() && !isForeign) return stats.mode;
  const problem = stats.isDirectory() ? 'belongs to another user' : 'is a link or a file';
  throw new SpillError('UNSAFE_STORE', `${folder} ${problem}. Set SPILL_DIR to a folder of your own.`);
}

/** Opens a file that is 0600 from its first byte, whatever the umask, and never through a symlink. */
export function openPrivate(path: string, how: 'exclusive' | 'append' | 'overwrite'): number {
  const { O_RDWR, O_CREAT, O_NOFOLLOW, O_EXCL, O_APPEND } = constants;
  const flag = { exclusive: O_EXCL, append: O_APPEND, overwrite: 0 }[how];
  const fd = openSync(path, O_RDWR | O_CREAT | O_NOFOLLOW | flag, FILE_MODE);
  fchmodSync(fd, FILE_MODE);
  return fd;
}

/** Opens for reading, not through a symlink, and without waiting on a planted FIFO. */
export function openForReading(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
}

/** A write can be short before it fails. */
export function writeFully(fd: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length; )
    done += writeSync(fd, bytes, done, bytes.length - done, position + done);
}

export function withFile<T>(fd: number, use: (fd: number) => T): T {
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** One of the store's own small files. Empty if it is missing or unreadable. */
export function readPrivateBytes(path: string): Buffer {
  return bestEffort(() => withFile(openForReading(path), (fd) => readFileSync(fd))) ?? Buffer.alloc(0);
}

export function readPrivateText(path: string): string {
  return readPrivateBytes(path).toString();
}

/** Windows refuses a rename while some other programs have the file open. False if they do not let go soon. */
export function renameIfFree(from: string, to: string): boolean {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return true;
    } catch (error) {
      if (!IN_USE_CODES.includes(errorCode(error) ?? '')) throw error;
      if (attempt === RENAME_ATTEMPTS) return false;
      sleepSync(RENAME_PAUSE_MS);
    }
  }
}

/** Readers see the old text or the new, never a part. */
export function replacePrivateText(path: string, text: string): void {
  const partPath = `${path}.${process.pid}`;
  try {
    withFile(openPrivate(partPath, 'exclusive'), (fd) => writeFully(fd, Buffer.from(text), 0));
    renameSync(partPath, path);
  } finally {
    rmSync(partPath, { force: true });
  }
}
