import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import { processStat } from '../store/owner.js';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

/** A command and its descendants, as far as the system lets them be found. */
export class ProcessTree {
  private readonly root: number;
  private readonly ownsGroup: boolean;
  /** Remembered, because descendants lose their place in the tree when their parent dies. */
  private signalled = new Set<number>();
  /** From then on, its pid may be another process's. */
  rootHasExited = false;

  constructor(root: number, ownsGroup: boolean) {
    this.root = root;
    this.ownsGroup = ownsGroup;
  }

  /** Sends a signal to each member once. Windows has no signals, so there the members are ended. */
  send(signal: NodeJS.Signals): void {
    if (process.platform === 'win32') {
      if (!this.rootHasExited) killTreeOnWindows(this.root);
      return;
    }
    const processes = listProcesses();
    this.signalled = this.members(processes);
    // A group can be signalled even where processes cannot be listed, as in a sandbox on macOS.
    const targets = this.ownsGroup && processes.length === 0 ? [-this.root] : this.signalled;
    for (const pid of targets) bestEffort(() => process.kill(pid, signal));
  }

  hasMembers(): boolean {
    const processes = listProcesses();
    if (processes.length > 0) return this.members(processes).size > 0;
    return this.ownsGroup && bestEffort(() => process.kill(-this.root, 0)) === true;
  }

  /** `timeout` and interactive shells move themselves to a new group, which Ctrl-C does not reach. */
  sharesOurGroup(): boolean {
    const processes = listProcesses();
    const groupOf = (wanted: number) => processes.find(({ pid }) => pid === wanted)?.group;
    return groupOf(this.root) === groupOf(process.pid);
  }

  private members(processes: ProcessEntry[]): Set<number> {
    const known = processes
      .filter(({ pid, group }) => this.signalled.has(pid) || (this.ownsGroup && group === this.root))
      .map(({ pid }) => pid);
    return withDescendants(this.rootHasExited ? known : [this.root, ...known], processes);
  }
}

/** The given processes and all their descendants, parents first. */
export function withDescendants(roots: Iterable<number>, processes: ProcessEntry[]): Set<number> {
  const tree = new Set(roots);
  for (const member of tree) for (const { pid, parent } of processes) if (parent === member) tree.add(pid);
  return tree;
}

export function killTreeOnWindows(root: number): void {
  const runTool = (tool: string, ...args: string[]) =>
    spawnSync(`${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${tool}.exe`, args, {
      windowsHide: true,
    });
  if (runTool('taskkill', '/T', '/F', '/PID', String(root)).status === 0) return;
  // taskkill may be forbidden, and Wine's has no /T. wmic writes UTF-16 or not, as it sees fit.
  const table = String(runTool('wbem\\wmic', 'process', 'get', 'ParentProcessId,ProcessId').stdout);
  const tree = new Set([root]);
  // Oldest first, so a process whose dead parent had one of these pids is not taken for a descendant.
  for (const [, parent, pid] of table.replaceAll('\0', '').matchAll(/(\d+) +(\d+)/g))
    if (tree.has(Number(parent))) tree.add(Number(pid));
  for (const pid of tree) bestEffort(() => process.kill(pid));
}

/** Empty where they cannot be listed. */
export function listProcesses(): ProcessEntry[] {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') {
    return (bestEffort(() => readdirSync('/proc')) ?? []).flatMap((name) => {
      const stat = /^\d+$/.test(name) ? processStat(Number(name)) : undefined;
      return stat && stat.state !== 'Z'
        ? [{ pid: Number(name), parent: stat.parent, group: stat.group }]
        : [];
    });
  }
  const ps = bestEffort(() => spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,state='], { encoding: 'utf8' }));
  return [...(ps?.stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+) +[^Z\s]/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}
