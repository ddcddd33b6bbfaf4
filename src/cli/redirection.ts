import { fstatSync, readlinkSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import { processStat } from '../store/owner.js';
import { hasReaderGone, isTerminal, STDERR, STDOUT } from './print.js';

/** Whether stdout and stderr lead to one file, pipe or terminal, as after `2>&1`. */
export function outputsAreJoined(): boolean {
  // Elsewhere a file's number may be too large for a plain one.
  const [out, err] = [STDOUT, STDERR].map((fd) =>
    bestEffort(() => fstatSync(fd, { bigint: process.platform !== 'linux' })),
  );
  if (!out || !err) return false;
  // Windows gives an identity to files alone.
  if (process.platform === 'win32' && !out.isFile()) return isTerminal(STDOUT) && isTerminal(STDERR);
  return out.dev === err.dev && out.ino === err.ino;
}

/**
 * Whether stdout goes to a file or a program (`> report.json`, `| jq`) while somebody reads stderr. A harness that
 * gives each stream a pipe of its own reads both, and has seen the excerpt.
 */
export function isStdoutRedirected(): boolean {
  if (outputsAreJoined() || isTerminal(STDOUT) || hasReaderGone(STDOUT)) return false;
  const [out, err] = [STDOUT, STDERR].map((fd) => bestEffort(() => fstatSync(fd)));
  // A shell makes no sockets; Node gives them to its children.
  if (out?.isSocket()) return !err?.isSocket();
  if (out?.isFile() || !isPipe(out) || !isPipe(err)) return true;
  return process.platform !== 'win32' && bestEffort(wereMadeTogether) !== true;
}

/** On Windows a pipe has no type. */
function isPipe(stats: ReturnType<typeof fstatSync> | undefined): boolean {
  return stats !== undefined && !stats.isFile() && !stats.isCharacterDevice() && !stats.isSocket();
}

/** Linux: the nearest ancestor with another stdout has another stderr too, as a harness has and a pipeline's shell has not. */
function wereMadeTogether(): boolean {
  const shares = (pid: number, fd: number) =>
    bestEffort(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === readlinkSync(`/proc/self/fd/${fd}`);
  let pid = process.ppid;
  while (shares(pid, STDOUT)) pid = processStat(pid)?.parent ?? 0;
  return !shares(pid, STDERR);
}
