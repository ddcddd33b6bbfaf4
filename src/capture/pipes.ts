// Pipes for a command's output. Node cannot call pipe(2), and its own "pipes" are two sockets: they lose the order
// of the two streams, and on Linux `echo > /dev/stderr` fails on them.
import { spawn, spawnSync } from 'node:child_process';
import { closeSync, constants, fchmodSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { bestEffort } from '../errors.js';
import { randomCallId } from '../ids.js';
import type { Launch, Receiver } from './child.js';
import { readPipe } from './read-pipe.js';

/** Pipes whose write ends are for the child, and for the caller to close. */
export interface Pipes {
  writeFds: number[];
  read(receivers: Receiver[]): Readable[];
}

/** Linux without perl. Undefined if there is no `mkfifo` either. */
export function openFifos(launch: Launch): Pipes | undefined {
  const paths = launch.receivers.map(() => join(tmpdir(), `spill-pipe-${process.pid}-${randomCallId()}`));
  try {
    if (spawnSync('mkfifo', ['-m', '600', ...paths], { stdio: 'ignore' }).status !== 0) return undefined;
    const readFds = openAll(paths, READ_END);
    const writeFds = openAll(paths, constants.O_WRONLY);
    for (const path of paths.splice(0)) rmSync(path);
    return { writeFds, read: pipeReaders(readFds, launch) };
  } catch {
    return undefined;
  } finally {
    for (const path of paths) bestEffort(() => rmSync(path));
  }
}

const READ_END = constants.O_RDONLY | constants.O_NONBLOCK;

export function openReadEnds(paths: string[]): number[] {
  return openAll(paths, READ_END);
}

/** Gives a function that starts reading. The pipes must have no name by now. */
export function pipeReaders(fds: number[], { inWorker }: Launch): Pipes['read'] {
  // A child that changes user must still be able to reopen /dev/stderr.
  for (const fd of fds) bestEffort(() => fchmodSync(fd, 0o622));
  const read = inWorker ? readThroughCat : readPipe;
  return (receivers) => fds.map((fd, at) => read(fd, receivers[at] as Receiver));
}

/** A worker that ends closes again each descriptor that `fs` opened and did not close, whoever has the number then. */
function readThroughCat(fd: number, receiver: Receiver): Readable {
  const { stdout } = spawnCat(fd, 'pipe');
  closeSync(fd);
  return (stdout as Readable).on('data', receiver);
}

export function spawnCat(input: number | Readable, output: 'pipe' | 'ignore') {
  return spawn('cat', [], {
    stdio: [input, output, 'ignore'],
    env: { PATH: `/bin:${process.env.PATH}` },
    detached: true,
    cwd: '/',
  }).on('error', () => {});
}

function openAll(paths: string[], flags: number): number[] {
  const fds: number[] = [];
  try {
    for (const path of paths) fds.push(openSync(path, flags));
    return fds;
  } catch (error) {
    for (const fd of fds) closeSync(fd);
    throw error;
  }
}
