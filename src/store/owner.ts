import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { bestEffort, errorCode } from '../errors.js';

/** The process that is writing an output. */
export interface Owner {
  pid: number;
  /** A pid means something only on one host and in one pid namespace. */
  scope: string;
  /** Tells the owner from a later process with its pid. Linux only. */
  startTicks?: string;
}

export const HEARTBEAT_MS = 10_000;
const MISSED_HEARTBEATS = 6;

let scope: string | undefined;

function currentScope(): string {
  scope ??= `${hostname()} ${bestEffort(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`.trim();
  return scope;
}

export function currentOwner(): Owner {
  return { pid: process.pid, scope: currentScope(), startTicks: processStat(process.pid)?.startTicks };
}

/** An owner in a sandbox or on another host cannot be looked up, so it touches its sidecar as a heartbeat. */
export function isOwnerAlive(owner: Owner, heartbeatAtMs: number): boolean {
  if (owner.scope !== currentScope()) return Date.now() - heartbeatAtMs < HEARTBEAT_MS * MISSED_HEARTBEATS;
  try {
    process.kill(owner.pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return false;
  }
  const stat = processStat(owner.pid);
  return !stat || (stat.state !== 'Z' && stat.startTicks === owner.startTicks);
}

/** Fields of Linux's `/proc/<pid>/stat`. */
export function processStat(pid: number) {
  const text = bestEffort(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!text) return undefined;
  // The name before them may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], parent: Number(fields[1]), group: Number(fields[2]), startTicks: fields[19] };
}
