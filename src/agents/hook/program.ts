import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { shellQuote } from '../../text/format.js';

export const entryPath = (): string => packageFile('bin/spill.js');

/** The words that start spill in a hint: plain `spill` only where that is sure to be this spill on this Node. */
export function hintProgram(): string {
  return isOnPath('spill', entryPath()) && isOnPath('node', process.execPath) ? 'spill' : fullProgram();
}

/** The words that start spill whatever the PATH is. The launcher names itself in the variable. */
export function fullProgram(): string {
  return process.env.SPILL_PROGRAM || [process.execPath, entryPath()].map(shellQuote).join(' ');
}

export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

function isOnPath(name: string, expected: string): boolean {
  const found = findOnPath(name);
  return found !== undefined && bestEffort(() => realpathSync(found) === realpathSync(expected)) === true;
}
