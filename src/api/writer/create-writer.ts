import { bestEffort } from '../../errors.js';
import { parseDuration } from '../../settings/quantities.js';
import { type Options, resolveSettings } from '../../settings/settings.js';
import { clearSession, sweepStore } from '../../store/sweep.js';
import type { SpillWriter } from './spill-writer.js';
import { writeOutput } from './write-output.js';

export interface SpillWriterOptions extends Pick<Options, 'dir' | 'env' | 'scanBudgetMs'> {
  /** The age at which the sweep at creation removes a run. Default: `SPILL_TTL` or 7 days. `false` turns it off. */
  startupSweepTtlMs?: number | false;
}

/** A writer into the same store that `read`, `grep` and the CLI use. */
export function createSpillWriter(options: SpillWriterOptions = {}): Required<SpillWriter> {
  const settings = resolveSettings(options);
  const { startupSweepTtlMs = settings.ttlMs } = options;
  if (startupSweepTtlMs !== false) {
    const ttlMs = parseDuration('startupSweepTtlMs', startupSweepTtlMs);
    bestEffort(() => sweepStore(settings, { ttlMs }));
  }
  return Object.freeze<Required<SpillWriter>>({
    artifactRoot: settings.root,
    write: async (request) => writeOutput(request, settings),
    clear: async (runId) => void clearSession(settings, runId),
    sweep: async (ttlMs) => sweepStore(settings, { ttlMs: parseDuration('ttlMs', ttlMs) }).removedSessions,
  });
}

/** The store's folder, which a sandboxed agent must be allowed to read. */
export function storeRoot(options: Pick<Options, 'dir' | 'env'> = {}): string {
  return resolveSettings(options).root;
}
