// The logs that `spill show` takes in: files, folders and archives, as people download them from a CI service.
import { createReadStream, openSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort, errorCode, errorMessage } from '../../errors.js';
import { withFile } from '../../store/private-files.js';
import { fileSource, readBytes } from '../../text/source.js';
import { type Entry, isClutter, type Log, logsAmong, MAX_ENTRIES, tooManyEntries } from './entries.js';
import { PACKINGS, packingOf, SNIFFED_BYTES } from './packing.js';
import { CHUNK_BYTES, fileOrigin, unreadable } from './unpack.js';

export interface FoundLogs {
  logs: Log[];
  /** True for a folder or an archive, which may hold other things too. */
  isCollection: boolean;
  close(): void;
}

/** `name` is what to call it if it is one file. The caller closes the result. */
export async function findLogs(path: string, name: string): Promise<FoundLogs> {
  const stats = orUnreadable(path, () => statSync(path));
  if (stats.isDirectory())
    return { logs: logsAmong(filesUnder(path), basename(path)), isCollection: true, close() {} };
  if (!stats.isFile() && !stats.isFIFO())
    throw unreadable(path, 'is a device or a socket. Pipe its text into spill');
  if (!stats.isFile() || !isZip(path))
    return {
      logs: [{ name, entries: [fileEntry(path, name, stats.size)] }],
      isCollection: false,
      close() {},
    };
  const { entries, close } = await (await import('./zip.js')).openZip(path);
  return { logs: logsAmong(entries, basename(path)), isCollection: true, close };
}

function isZip(path: string): boolean {
  const start = bestEffort(() =>
    withFile(openSync(path, 'r'), (fd) => readBytes(fileSource(fd, SNIFFED_BYTES), 0, SNIFFED_BYTES)),
  );
  return start !== undefined && packingOf(start) === PACKINGS.zip;
}

function fileEntry(fullPath: string, path: string, bytes: number): Entry {
  return {
    ...fileOrigin(fullPath),
    path,
    bytes,
    open: () => createReadStream(fullPath, { highWaterMark: CHUNK_BYTES }),
  };
}

/** No link is followed, so a folder that someone else made cannot bring in files from elsewhere. */
function filesUnder(top: string): Entry[] {
  const entries: Entry[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const child of orUnreadable(join(top, folder), () =>
      readdirSync(join(top, folder), { withFileTypes: true }),
    )) {
      const path = folder + child.name;
      if (isClutter(child.name)) continue;
      if (child.isDirectory()) folders.push(`${path}/`);
      else if (child.isFile()) entries.push(fileEntry(join(top, path), path, sizeOf(join(top, path))));
      if (entries.length + folders.length > MAX_ENTRIES) throw tooManyEntries(top);
    }
  }
  return entries;
}

const sizeOf = (path: string) => orUnreadable(path, () => statSync(path)).size;

function orUnreadable<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw unreadable(
      path,
      `cannot be read (${errorCode(error) ?? errorMessage(error)}). Check its name and permissions`,
    );
  }
}
