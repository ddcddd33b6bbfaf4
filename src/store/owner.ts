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
  /** Absent for a program that uses the library, which is not spill's to stop. */
  role?: 'wrapper' | 'detached';
}

export const HEARTBEAT_MS = 10_000;
const MISSED_HEARTBEATS = 6;

let scope: string | undefined;
let role: Owner['role'];

/** Says that this process exists only to run one command. */
export function declareOwnerRole(declared: Owner['role']): void {
  role = declared;
}

function currentScope(): string {
  scope ??= `${hostname()} ${bestEffort(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`.trim();
  return scope;
}

export function currentOwner(): Owner {
  return { pid: process.pid, scope: currentScope(), startTicks: processStat(process.pid)?.startTicks, role };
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

/** Whether the owner's pid may be signalled: it is on this host, and still the same process. */
export function isOwnerHere(owner: Owner, heartbeatAtMs: number): boolean {
  if (owner.scope !== currentScope() || !isOwnerAlive(owner, heartbeatAtMs)) return false;
  // With no start time to compare, a heartbeat that is not overdue has to do.
  return owner.startTicks === undefined
    ? Date.now() - heartbeatAtMs < HEARTBEAT_MS * 1.2
    : processStat(owner.pid) !== undefined;
}

/** Fields of Linux's `/proc/<pid>/stat`. */
export function processStat(pid: number) {
  const text = bestEffort(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!text) return undefined;
  // The name before them may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return {
    state: fields[0],
    parent: Number(fields[1]),
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    startTicks: fields[19],
    ignoredSignals: Number(fields[30]),
    waitStatus: Number(fields[49] ?? 0),
  };
}
