// `… | spill show` must wait for a slow producer, but a harness may leave stdin open and never write to it.

import { createReadStream, fstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { bestEffort, SpillError } from '../errors.js';
import { processStat } from '../store/owner.js';
import { STDIN } from './print.js';

/** A program that starts spill in order to feed it has written by the time that Node is up. */
const GLANCE_MS = 20;
const SHELL = /^(?:[a-z]{0,3}sh|ksh\d+|fish|nu)\n?$/;

export function openStdin(): Readable {
  const stats = fstatSync(STDIN);
  return stats.isFIFO() || stats.isSocket()
    ? new Socket({ fd: STDIN, readable: true, writable: false })
    : createReadStream('', { fd: STDIN });
}

/** Standard input, if something is piped or redirected into it. */
export async function pipedInput(): Promise<Readable | undefined> {
  const stats = bestEffort(() => fstatSync(STDIN));
  if (stats?.isFile()) return stats.size > 0 ? openStdin() : undefined;
  if (!stats?.isFIFO() && !stats?.isSocket()) return undefined;
  // Without /proc, the kind of descriptor has to tell: shells make pipes, and most harnesses sockets.
  const maker = process.platform === 'linux' ? whoMadeStdin() : stats.isFIFO() ? 'shell' : 'harness';
  const waits = maker === 'shell' || (maker === 'other' && stats.isFIFO());
  const input = openStdin();
  const hasText = await new Promise<boolean>((resolve) => {
    if (!waits) setTimeout(() => setImmediate(resolve, false), GLANCE_MS);
    input.once('readable', () => resolve(input.readableLength > 0)).once('error', () => resolve(false));
  });
  if (hasText) return input;
  input.destroy();
  if (maker !== 'shell') return undefined;
  throw new SpillError(
    'UNREADABLE_FILE',
    'nothing came through the pipe. For the latest run, use `spill show latest`.',
  );
}

/** The nearest ancestor with another stdin made this one. A harness keeps an end of it, and a pipeline's shell does not. */
function whoMadeStdin(): 'shell' | 'harness' | 'other' {
  const target = (pid: number | string, fd: number | string) =>
    bestEffort(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
  const ours = target('self', STDIN);
  let pid = process.ppid;
  while (pid > 0 && target(pid, STDIN) === ours) pid = processStat(pid)?.parent ?? 0;
  const held = bestEffort(() => readdirSync(`/proc/${pid}/fd`));
  if (!held || held.some((fd) => target(pid, fd) === ours)) return 'harness';
  return SHELL.test(bestEffort(() => readFileSync(`/proc/${pid}/comm`, 'utf8')) ?? '') ? 'shell' : 'other';
}
