import { readFileSync } from 'node:fs';
import { listProcesses } from '../../src/capture/process-tree.js';
import { isWindows } from './platform.js';
import { until } from './sandbox.js';

/** An orphan may stay a zombie in a container, and that is dead enough. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return isWindows || listProcesses().some((entry) => entry.pid === pid);
  } catch {
    return false;
  }
}

/** Waits until a child has written a line to a file, and gives the line. */
export function lineIn(path) {
  return until(() => {
    try {
      return /^(.+)\n/.exec(readFileSync(path, 'utf8'))?.[1];
    } catch {
      return undefined;
    }
  });
}
