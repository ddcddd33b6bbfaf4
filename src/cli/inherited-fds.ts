import { constants, fstatSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { bestEffort } from '../errors.js';

/**
 * The descriptors above 2 that the caller gave spill, as in `3<file` or `<(cmd)`. Node would close them in the
 * child, and does not say which are its own. Call this before anything is opened.
 */
export function inheritedFds(): number[] {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') return fromProc();
  const named = namedFds();
  // Node's own are all pipes or look like them, so a pipe counts only if it is named.
  return listFds('/dev/fd').filter((fd) => {
    const stats = bestEffort(() => fstatSync(fd));
    return stats && (stats.isFile() || stats.isSocket() || named.includes(fd));
  });
}

function listFds(folder: string): number[] {
  return (bestEffort(() => readdirSync(folder)) ?? []).map(Number).filter((fd) => fd > 2);
}

/** As in `/dev/fd/63`, `<&7` or make's `--jobserver-auth=3,4`. */
function namedFds(): number[] {
  const words = [...process.argv, process.env.MAKEFLAGS, process.env.CARGO_MAKEFLAGS].join(' ');
  const names = words.matchAll(/(?:\/dev\/fd\/|[<>]&|--jobserver-(?:auth|fds)=)(\d+(?:,\d+)?)/g);
  return [...names].flatMap(([, numbers]) => (numbers as string).split(',').map(Number));
}

function fromProc(): number[] {
  const open = listFds('/proc/self/fd').flatMap((fd) => {
    const link = `/proc/self/fd/${fd}`;
    // The listing's own descriptor has been closed by now.
    const stats = lstatSync(link, { throwIfNoEntry: false });
    return stats ? [{ fd, target: readlinkSync(link), writes: stats.mode & constants.S_IWUSR }] : [];
  });
  // Node's own are event descriptors, and pipes of which it has both ends and its parent has neither.
  const isNodesOwn = ({ fd, target, writes }: (typeof open)[number]) =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') &&
      open.some((other) => other.target === target && other.writes !== writes) &&
      !parentHas(fd, target));
  return open.filter((entry) => !isNodesOwn(entry)).map(({ fd }) => fd);
}

function parentHas(fd: number, target: string): boolean {
  const link = `/proc/${process.ppid}/fd/${fd}`;
  return bestEffort(() => lstatSync(link, { throwIfNoEntry: false }) && readlinkSync(link)) === target;
}
