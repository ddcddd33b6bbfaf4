// Starting a command on Windows. Only Windows loads this file, and execa with it.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { execa, type Options } from 'execa';
import { cmdQuote } from '../text/quoting.js';
import type { Argv, Child, Launch, Receiver } from './child.js';
import { startDirectly } from './direct.js';
import { findProgram } from './find-program.js';
import type { Pipes } from './pipes.js';
import { cmdArgv, isCmdLine } from './shell.js';

/** Programs on other systems, which here are part of cmd.exe. */
const CMD_BUILTINS =
  /^(?:echo|dir|type|copy|move|del|erase|ren|rename|md|mkdir|rd|rmdir|mklink|set|ver|vol)$/i;

export async function startOnWindows(launch: Launch): Promise<Child> {
  const argv = findProgram(launch) ? launch.argv : asBuiltin(launch);
  const [program, ...args] = argv;
  // Node's own pipes serve, unless the two streams are to share one.
  const pipes = launch.receivers.length === 1 ? await openNamedPipe().catch(() => undefined) : undefined;
  // execa finds `.cmd` shims and quotes their arguments.
  return startDirectly(launch, pipes, (options) => {
    const execaOptions = {
      ...options,
      extendEnv: false,
      buffer: false,
      reject: false,
      cleanup: false,
      // A hidden child would have a console of its own, where Ctrl-C does not reach it.
      windowsHide: launch.stdin !== 'inherit',
      windowsVerbatimArguments: isCmdLine(argv),
    };
    return execa(program, args, execaOptions as Options) as unknown as ChildProcess;
  });
}

function asBuiltin({ argv, env }: Launch): Argv {
  if (!CMD_BUILTINS.test(argv[0])) throw Object.assign(new Error('ENOENT'), { code: 'ENOENT' });
  return cmdArgv(argv.map((word) => (/^[\w+:./\\*?-]+$/.test(word) ? word : cmdQuote(word))).join(' '), env);
}

async function openNamedPipe(): Promise<Pipes> {
  const name = `\\\\.\\pipe\\spill-${randomUUID()}`;
  const server = createServer({ pauseOnConnect: true });
  try {
    await once(server.listen({ path: name, exclusive: true }), 'listening');
    // A handle from `fs` is synchronous, as programs expect of their output; one from `net` is not.
    const writeFd = openSync(name, 'r+');
    const [socket] = (await once(server, 'connection')) as [Socket];
    return { writeFds: [writeFd], read: ([receiver]) => [socket.on('data', receiver as Receiver).resume()] };
  } finally {
    server.close();
  }
}
