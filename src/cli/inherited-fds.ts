import { constants, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { bestEffort } from '../errors.js';

/**
 * The descriptors above 2 that the caller gave spill, as in `3<file` or `<(cmd)`. Node would close them in the
 * child. Call this before anything is opened. Linux only.
 */
export function inheritedFds(): number[] {
  const open = (bestEffort(() => readdirSync('/proc/self/fd')) ?? []).map(Number).flatMap((fd) => {
    const link = `/proc/self/fd/${fd}`;
    // The listing's own descriptor has been closed by now.
    const stats = fd > 2 ? lstatSync(link, { throwIfNoEntry: false }) : undefined;
    return stats ? [{ fd, target: readlinkSync(link), writes: stats.mode & constants.S_IWUSR }] : [];
  });
  // Node's own are event descriptors, and pipes of which it has both ends.
  const isNodesOwn = ({ target, writes }: (typeof open)[number]) =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') && open.some((other) => other.target === target && other.writes !== writes));
  return open.filter((entry) => !isNodesOwn(entry)).map(({ fd }) => fd);
}
