import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { shellQuote } from '../../text/format.js';

export const entryPath = (): string => packageFile('bin/spill.js');

/** The words that start spill in a hint: plain `spill` only where that is sure to be this spill on this Node. */
export function hintProgram(commandsInheritPath: boolean): string {
  if (commandsInheritPath && isOnPath('spill', entryPath()) && isOnPath('node', process.execPath))
    return 'spill';
  // The launcher names itself here.
  return process.env.SPILL_PROGRAM || [process.execPath, entryPath()].map(shellQuote).join(' ');
}

function isOnPath(name: string, expected: string): boolean {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  return found !== undefined && bestEffort(() => realpathSync(found) === realpathSync(expected)) === true;
}
