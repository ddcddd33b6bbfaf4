import { statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { bestEffort } from '../errors.js';
import type { Launch } from './child.js';

/** The file that the system would run for a command. */
export function findProgram({ argv: [program], env, cwd = '.' }: Launch): string | undefined {
  const isWindows = process.platform === 'win32';
  const variable = (name: string) =>
    Object.entries(env).find(([key]) => (isWindows ? key.toUpperCase() : key) === name)?.[1];
  const path = (variable('PATH') ?? process.env.PATH ?? '').replaceAll('"', '').split(delimiter);
  const folders = basename(program) !== program ? ['.'] : isWindows ? ['.', ...path] : path;
  const suffixes = isWindows ? ['', ...(variable('PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').split(';')] : [''];
  return folders
    .flatMap((folder) => suffixes.map((suffix) => resolve(cwd, folder, program + suffix)))
    .find((file) => bestEffort(() => statSync(file, { throwIfNoEntry: false })?.isFile()));
}
