import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, resolve } from 'node:path';
import { errorCode, errorMessage, SpillError } from '../errors.js';
import type { Outcome } from '../outcome.js';
import { oneLine, shellQuote } from '../text/format.js';

/** A program and its arguments. */
export type Argv = readonly [string, ...string[]];

const KNOWN_SHELLS = /^(?:sh|bash|zsh|dash|ksh|ash|fish)$/;
const SHELL_BUILTINS =
  /^(?:cd|export|source|\.|alias|set|unset|exit|eval|exec|ulimit|umask|pushd|popd|type|read|trap|wait)$/;

/** Runs the line in the user's shell, unless that is no shell, such as `nologin`. */
export function shellArgv(line: string, env: NodeJS.ProcessEnv): Argv {
  if (process.platform === 'win32') return [env.ComSpec ?? 'cmd.exe', '/d', '/s', '/c', line];
  const shell =
    env.SHELL && KNOWN_SHELLS.test(basename(env.SHELL)) && existsSync(env.SHELL) ? env.SHELL : '/bin/sh';
  return [shell, '-c', line];
}

type Descriptor = number | 'inherit' | 'ignore' | 'pipe';

/** The standard three, and each extra descriptor under its own number. */
export function stdioWith(standard: Descriptor[], extraFds: number[]): Descriptor[] {
  const stdio = [...standard];
  for (const fd of extraFds) stdio[fd] = fd;
  return Array.from(stdio, (entry) => entry ?? 'ignore');
}

export interface Child {
  process: ChildProcess;
  pid: number;
  exited: Promise<Outcome>;
}

/** Rejects with a `SpillError` if the program cannot be started. */
export async function spawnChild(argv: Argv, options: SpawnOptions): Promise<Child> {
  // execa resolves Windows' `.cmd` shims. Elsewhere it adds nothing that spill uses, and 0.6× a Node start-up.
  const start = process.platform === 'win32' ? (await import('./spawn-windows.js')).spawnOnWindows : spawn;
  try {
    const child = start(argv[0], argv.slice(1), options);
    if (child.pid === undefined) throw await new Promise((resolveError) => child.on('error', resolveError));
    const exited = new Promise<Outcome>((resolveOutcome) => {
      child.on('exit', (exitCode, signal) =>
        resolveOutcome(signal ? signalledOutcome(signal) : { state: 'exited', exitCode }),
      );
    });
    return { process: child, pid: child.pid, exited };
  } catch (error) {
    throw launchError(argv[0], error, String(options.cwd ?? '.'));
  }
}

export function signalledOutcome(signal: NodeJS.Signals): Outcome {
  return { state: 'signalled', exitCode: 128 + constants.signals[signal], signal };
}

function launchError(program: string, cause: unknown, cwd: string): SpillError {
  const name = oneLine(program, 80);
  const notFound = (message: string) => new SpillError('COMMAND_NOT_FOUND', message, { cause });
  const notExecutable = (reason: string) =>
    new SpillError('COMMAND_NOT_EXECUTABLE', `${name}: ${reason}`, { cause });
  if (program === '') return notFound('the command is empty. Try: spill -- npm test');
  if (errorCode(cause) === 'EACCES')
    return notExecutable('permission denied. It must be a file that you may execute (chmod +x).');
  if (errorCode(cause) !== 'ENOENT')
    return notExecutable(`cannot be started (${oneLine(errorMessage(cause))}).`);
  if (cwd !== '.' && !existsSync(cwd)) return notExecutable(`its folder ${oneLine(cwd)} does not exist.`);
  if (SHELL_BUILTINS.test(program)) {
    return notFound(
      `${name} is a shell builtin, so it needs -c (spill -c '${name} … && …'), and it cannot change the caller's shell.`,
    );
  }
  if (program.includes('/') && existsSync(resolve(cwd, program))) {
    return notExecutable(
      'the interpreter on its #! line was not found. Check that line, and that it does not end in CRLF.',
    );
  }
  if (/[\s|&;<>=$]/.test(program))
    return notFound(`${name}: command not found. For a shell line, use -c: spill -c ${shellQuote(name)}`);
  return notFound(`${name}: command not found`);
}
