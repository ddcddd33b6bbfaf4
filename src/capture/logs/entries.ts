import { groupBy } from '../../group-by.js';
import type { Chunks, Origin } from './unpack.js';
import { unreadable } from './unpack.js';

/** A file in a folder or an archive. */
export interface Entry extends Origin {
  /** From the top of the folder or archive, with `/`. */
  path: string;
  bytes: number;
  open(): Chunks;
}

/** One job's log: a file, or its steps' files in order. */
export interface Log {
  name: string;
  entries: Entry[];
}

export const MAX_ENTRIES = 10_000;

export function tooManyEntries(name: string): Error {
  return unreadable(
    name,
    'has more than 10,000 files. Name the logs that you want, or the folder that holds them',
  );
}

/** `.git`, `__MACOSX` and the like hold no logs. */
export const isClutter = (name: string): boolean => /^(?:\.|__MACOSX$|node_modules$)/.test(name);

// GitHub's archive has `3_test.txt` for a job, and often the same lines again as `test/1_Set up job.txt` and so on.
const NUMBERED = /^(-?\d+)_(.*)\.txt$/;
const FIRST_STEP = /^\d+_Set up job\.txt$/;

/** The logs among some files, each once. `topName` is that of the folder or archive. */
export function logsAmong(entries: Entry[], topName: string): Log[] {
  const sorted = entries.toSorted((a, b) => compareNames(a.path, b.path));
  const folders = groupBy(sorted, ({ path }) => folderOf(path));
  // The two names of a job differ in the characters that a file system forbids.
  const keyOf = (folder: string, job: string) => `${folder}/${job.replace(/[\s\p{P}\p{S}]/gu, '')}`;
  const wholeJobs = new Set(
    entries.map(({ path }) => keyOf(folderOf(path), NUMBERED.exec(nameOf(path))?.[2] ?? '\0')),
  );

  return [...folders].flatMap(([folder, files]): Log[] => {
    const steps = files.filter(({ path }) => NUMBERED.test(nameOf(path)));
    const hasOnlySteps = files.every(
      ({ path }) => NUMBERED.test(nameOf(path)) || nameOf(path) === 'system.txt',
    );
    if (folder !== '' && hasOnlySteps && wholeJobs.has(keyOf(folderOf(folder), nameOf(folder)))) return [];
    if (hasOnlySteps && (steps.length === 0 || steps.some(({ path }) => FIRST_STEP.test(nameOf(path)))))
      return steps.length > 0 ? [{ name: nameOf(folder) || topName, entries: steps }] : [];
    // A negative number marks the runner's notes on waiting for a machine.
    return files
      .filter(({ path }) => !NUMBERED.exec(nameOf(path))?.[1]?.startsWith('-'))
      .map((entry) => ({ name: NUMBERED.exec(nameOf(entry.path))?.[2] ?? entry.path, entries: [entry] }));
  });
}

const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** Step 10 comes after step 9. */
function compareNames(one: string, other: string): number {
  const [a, b] = [one, other].map((path) => path.replace(/\d+/g, (digits) => digits.padStart(12, '0'))) as [
    string,
    string,
  ];
  return a < b ? -1 : Number(a > b);
}
