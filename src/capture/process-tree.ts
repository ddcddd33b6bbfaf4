import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { processStat } from '../store/owner.js';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

export function listProcesses(): ProcessEntry[] {
  if (process.platform === 'linux') {
    return readdirSync('/proc').flatMap((name) => {
      const stat = /^\d+$/.test(name) ? processStat(Number(name)) : undefined;
      return stat && stat.state !== 'Z'
        ? [{ pid: Number(name), parent: stat.parent, group: stat.group }]
        : [];
    });
  }
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '';
  return [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** The given processes and all their descendants, parents first. */
export function withDescendants(roots: Iterable<number>, processes: ProcessEntry[]): Set<number> {
  const tree = new Set(roots);
  for (const member of tree) for (const { pid, parent } of processes) if (parent === member) tree.add(pid);
  return tree;
}
