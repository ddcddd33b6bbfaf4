import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorCode, errorMessage, SpillError } from '../errors.js';
import { oneLine, shellQuote } from '../text/format.js';
import { maskStoredCommand } from '../trust/secrets/secrets.js';
import type { Child, Launch } from './child.js';
import { startUnderKeeper } from './keeper.js';

const SHELL_BUILTINS =
  /^(?:cd|export|source|\.|alias|set|unset|exit|eval|exec|ulimit|umask|pushd|popd|type|read|trap|wait)$/;

/** Starts a command in the best way that the system has. Rejects with a `SpillError` if it cannot be started. */
export async function spawnChild(launch: Launch): Promise<Child> {
  try {
    const { argv, env } = launch;
    if ([...argv, ...Object.entries(env).flat()].join('').includes('\0'))
      throw new Error('an argument or a variable has a NUL in it');
    if (process.platform === 'win32') return await (await import('./windows.js')).startOnWindows(launch);
    return (await startUnderKeeper(launch)) ?? (await (await import('./direct.js')).startWithoutPerl(launch));
  } catch (error) {
    throw launchError(launch, error);
  }
}

function launchError({ argv, env, cwd = '.' }: Launch, cause: unknown): SpillError {
  const [program] = argv;
  const name = oneLine(maskStoredCommand(program, env), 80);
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
  if (!/[\s|&;<>=$]/.test(program)) return notFound(`${name}: command not found`);
  const line = oneLine(maskStoredCommand([program, ...argv.slice(1).map(shellQuote)].join(' '), env));
  return notFound(`${name}: command not found. For a shell line, use -c: spill -c ${shellQuote(line)}`);
}
