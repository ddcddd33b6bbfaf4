import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { bestEffort } from '../errors.js';

/** The folder that a variable names, or its default under the home folder. */
export function folderFrom(variable: string, defaultInHome: string): string {
  const named = process.env[variable];
  return named && isAbsolute(named) ? named : join(homedir(), defaultInHome);
}

/**
 * Outside the package, which may be moved or removed, and outside the project, where a sandboxed agent could
 * rewrite what the harness runs.
 */
export function dataPath(...names: string[]): string {
  return join(folderFrom('XDG_DATA_HOME', '.local/share'), 'spill', ...names);
}

/** Empty if there is no such folder. */
export function pathsIn(folder: string): string[] {
  return (bestEffort(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}
