import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Argv } from './child.js';

const KNOWN_SHELLS = /^(?:sh|bash|zsh|dash|ksh|ash|fish)(?:\.exe)?$/;
const CMD_SWITCHES = ['/d', '/s', '/c'];

/** Runs the line in the user's shell, unless that is no shell, such as `nologin`. Git Bash sets `SHELL` too. */
export function shellArgv(line: string, env: NodeJS.ProcessEnv): Argv {
  const { SHELL } = env;
  if (SHELL && KNOWN_SHELLS.test(basename(SHELL)) && existsSync(SHELL)) return [SHELL, '-c', line];
  return process.platform === 'win32' ? cmdArgv(line, env) : ['/bin/sh', '-c', line];
}

export function cmdArgv(line: string, { ComSpec, COMSPEC }: NodeJS.ProcessEnv): Argv {
  // With /s, cmd.exe drops the outer quotes and takes the rest as it is.
  return [ComSpec ?? COMSPEC ?? 'cmd.exe', ...CMD_SWITCHES, `"${line}"`];
}

/** cmd.exe does not understand the quoting that other programs' arguments need, so such a line must get none. */
export function isCmdLine(argv: Argv): boolean {
  return (
    argv.length === 5 &&
    CMD_SWITCHES.every((word, at) => argv[at + 1] === word) &&
    /^".*"$/s.test(argv[4] as string)
  );
}
