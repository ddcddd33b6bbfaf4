import { fstatSync, lstatSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../errors.js';
import { isStoredName, MAX_FILE_NAME_BYTES, shortHash } from '../ids.js';
import { oneLine } from '../text/format.js';
import { LF } from '../text/source.js';
import { JOURNAL_NAME, OLD_JOURNAL_NAME } from './layout.js';
import { openPrivate, readPrivateBytes, withFile } from './private-files.js';
import type { OutputRecord } from './sidecar.js';

/**
 * One line of a session's journal, which gives the order of its runs, those that left no file included.
 * A saved run is entered when its file opens and again when it ends; the later entry holds.
 */
export interface JournalEntry {
  atMs: number;
  /** The name that the output has, or had while it ran. */
  file?: string;
  /** Why there is no file. */
  unsaved?: 'fitted' | 'secret' | 'failed';
  /** The same for runs of one command in one folder. */
  key?: string;
  /** Shortened, for messages. */
  command?: string;
  exitCode: number | null;
}

const ROTATE_BYTES = 512 * 1024;

export function runKey({ command, cwd }: Pick<OutputRecord, 'command' | 'cwd'>): string | undefined {
  // Two digests make a clash between different commands negligible.
  return command === undefined
    ? undefined
    : shortHash(`${cwd}\0${command}`) + shortHash(`${command}\0${cwd}`);
}

export function appendToJournal(
  folder: string,
  record: OutputRecord,
  fate: Pick<JournalEntry, 'file' | 'unsaved'>,
): void {
  const identity =
    record.command === undefined || fate.unsaved === 'secret'
      ? {}
      : { key: runKey(record), command: oneLine(record.command, 80) };
  const entry: JournalEntry = { atMs: Date.now(), ...fate, ...identity, exitCode: record.exitCode };
  const path = join(folder, JOURNAL_NAME);
  withFile(openPrivate(path, 'append'), (fd) => {
    // One write to an appending file, so that concurrent runs cannot mix their lines.
    writeSync(fd, `${JSON.stringify(entry)}\n`);
    const { size, ino } = fstatSync(fd);
    if (size > ROTATE_BYTES && lstatSync(path).ino === ino) renameSync(path, join(folder, OLD_JOURNAL_NAME));
  });
}

/** The session's runs, or those with one key, newest first and each once. Only the lines needed are parsed. */
export function* readJournal(folder: string, key = ''): Generator<JournalEntry> {
  const seenFiles = new Set<string>();
  for (const line of linesBackwards(folder, key)) {
    const entry = parseEntry(line);
    if (!entry || (entry.file && seenFiles.has(entry.file))) continue;
    if (entry.file) seenFiles.add(entry.file);
    yield entry;
  }
}

/** Whether the last entry was cut short, by a crash or a full disk. Which run was the latest is then unknown. */
export function endsInTornEntry(folder: string): boolean {
  const [last] = linesBackwards(folder, '');
  return last !== undefined && parseLine(last) === undefined;
}

function* linesBackwards(folder: string, holding: string): Generator<string> {
  for (const name of [JOURNAL_NAME, OLD_JOURNAL_NAME]) {
    const bytes = readPrivateBytes(join(folder, name));
    for (let end = bytes.length; end > 0; ) {
      const found = holding ? bytes.lastIndexOf(holding, end - 1) : end - 1;
      if (found < 0) break;
      const start = found === 0 ? 0 : bytes.lastIndexOf(LF, found - 1) + 1;
      const lineEnd = bytes.indexOf(LF, found);
      if (lineEnd !== start) yield bytes.toString('utf8', start, lineEnd < 0 ? end : lineEnd);
      end = start;
    }
  }
}

function parseLine(line: string): unknown {
  // A torn entry has no line end, so the next one follows on its line: `{"atMs":17{"atMs":1799…}`.
  const json = line.slice(Math.max(0, line.lastIndexOf('{"atMs":')));
  return bestEffort(() => JSON.parse(json));
}

/** Undefined for a line that is no run, such as a note of a harness's script. */
function parseEntry(line: string): JournalEntry | undefined {
  const entry = parseLine(line) as JournalEntry | undefined;
  const isValid =
    typeof entry?.atMs === 'number' &&
    (entry.file === undefined || isStoredName(entry.file, MAX_FILE_NAME_BYTES)) &&
    (entry.command === undefined || typeof entry.command === 'string') &&
    (entry.exitCode === null || typeof entry.exitCode === 'number');
  return isValid ? entry : undefined;
}
