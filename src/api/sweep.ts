import { parseDuration, parseSize, type Quantity } from '../settings/quantities.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { storeQuotaBytes } from '../store/limits.js';
import { applySweep, planStoreSweep, type Removal, summarize } from '../store/sweep.js';

export interface SweepOptions extends Pick<Options, 'dir' | 'ttl' | 'maxStore' | 'env'> {
  /** Milliseconds, or text with a unit. Default: `ttl`. */
  olderThan?: Quantity;
  /** In bytes. Default: `maxStore`. */
  maxSize?: Quantity;
  /** Counts what would go, and removes nothing. */
  dryRun?: boolean;
}

export interface SweepResult extends Removal {
  root: string;
  dryRun: boolean;
}

/** Removes idle sessions, then the oldest outputs until the store fits its quota. Live runs and other files stay. */
export async function sweep(options: SweepOptions = {}): Promise<SweepResult> {
  const settings = resolveSettings(options);
  const { olderThan, maxSize, dryRun = false } = options;
  const ttlMs = olderThan === undefined ? settings.ttlMs : parseDuration('olderThan', olderThan);
  const maxBytes = maxSize === undefined ? storeQuotaBytes(settings) : parseSize('maxSize', maxSize);
  const plan = planStoreSweep(settings, { ttlMs, maxBytes });
  return { root: settings.root, dryRun, ...(dryRun ? summarize(plan) : applySweep(settings, plan)) };
}
