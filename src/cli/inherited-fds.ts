import { readdirSync, readlinkSync } from 'node:fs';
import { bestEffort } from '../errors.js';

/**
 * The descriptors above 2 that the caller gave spill, as in `3<file` or `<(cmd)`. Node would close them in the
 * child. Call this before anything is opened. Linux only.
 */
export function inheritedFds(): number[] {
  const open = (bestEffort(() => readdirSync('/proc/self/fd')) ?? [])
    .map(Number)
    .filter((fd) => fd > 2)
    .map((fd) => ({ fd, target: bestEffort(() => readlinkSync(`/proc/self/fd/${fd}`)) }));
  // Node's own are event descriptors, and pipes of which it has both ends.
  const isNodesOwn = (target: string) =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') && open.filter((other) => other.target === target).length > 1);
  return open.filter(({ target }) => target && !isNodesOwn(target)).map(({ fd }) => fd);
}
