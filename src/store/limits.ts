import { existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { MIN_MAX_FILE_BYTES } from '../settings/options.js';
import type { Settings } from '../settings/settings.js';
import { AUTOMATIC_TARGET_SHARE } from './retention.js';

const DEFAULT_QUOTA_BYTES = 8 * 1024 ** 3;
const DEFAULT_FILESYSTEM_SHARE = 0.1;

/** What automatic sweeps keep. */
export function storeQuotaBytes({ root, maxStoreBytes }: Pick<Settings, 'root' | 'maxStoreBytes'>): number {
  return (
    maxStoreBytes ??
    Math.min(DEFAULT_QUOTA_BYTES, Math.floor(filesystemBytes(root).total * DEFAULT_FILESYSTEM_SHARE))
  );
}

/** One output takes at most half the free space, and half of what a sweep keeps, so that two can be compared. */
export function outputCapBytes(settings: Settings): number {
  const share =
    Math.min(storeQuotaBytes(settings) * AUTOMATIC_TARGET_SHARE, filesystemBytes(settings.root).free) / 2;
  return Math.max(MIN_MAX_FILE_BYTES, Math.floor(Math.min(settings.maxFileBytes, share)));
}

function filesystemBytes(path: string): { total: number; free: number } {
  // A command such as `git clean` may have removed the store, which is made again when the run ends.
  if (!existsSync(path) && dirname(path) !== path) return filesystemBytes(dirname(path));
  const { blocks, bavail, bsize } = statfsSync(path);
  // A filesystem without a size, such as ramfs, reports no blocks.
  if (blocks === 0) return { total: Number.POSITIVE_INFINITY, free: Number.POSITIVE_INFINITY };
  return { total: blocks * bsize, free: bavail * bsize };
}
