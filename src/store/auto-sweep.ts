import { spawn } from 'node:child_process';
import { existsSync, opendirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { bestEffort } from '../errors.js';
import { packageFile } from '../package-files.js';
import type { Settings } from '../settings/settings.js';
import { SIDECAR_SUFFIX } from './layout.js';
import { addToLedger, readLedger, restartLedger } from './ledger.js';
import { storeQuotaBytes } from './limits.js';
import { type RetentionPolicy, totalBytes } from './retention.js';
import { fileStats, storeExists } from './session-folder.js';
import { applySweep, planStoreSweep, sweepStore } from './sweep.js';

const INTERVAL_MS = 60 * 60 * 1000;
// A sweep within both limits takes no longer than starting a process for it would.
const QUICK_ENTRIES = 64;
const QUICK_FREED_BYTES = 16 * 1024 * 1024;
const BACKGROUND_ROUNDS = 3;
const ROUND_PAUSE_MS = 1000;

type AutomaticPolicy = Required<RetentionPolicy>;

/** Call it after every run, with the path of what was saved, if anything. It sweeps when that is due, and never throws. */
export function sweepIfDue(settings: Settings, savedPath?: string): void {
  bestEffort(() => {
    const { root, ttlMs } = settings;
    const ledger = readLedger(root);
    const isTime = !ledger || Math.abs(Date.now() - ledger.sweptAtMs) >= Math.min(INTERVAL_MS, ttlMs);
    if ((savedPath === undefined && !(ledger && isTime)) || !storeExists(settings)) return;
    const policy = { ttlMs, maxBytes: storeQuotaBytes(settings), isAutomatic: true };
    const savedFiles = savedPath === undefined ? [] : [savedPath, savedPath + SIDECAR_SUFFIX];
    const savedBytes = savedFiles.reduce((sum, path) => sum + (fileStats(path)?.size ?? 0), 0);
    if (!isTime && ledger.bytes + savedBytes <= policy.maxBytes) return addToLedger(root, savedBytes);
    restartLedger(root);
    if (sweepIfQuick(settings, policy)) return;
    // A host that has bundled the library has no CLI to start.
    const program = bestEffort(() => packageFile('bin/spill.js'));
    if (program && existsSync(program)) startBackgroundSweep(program, root, policy);
    else addToLedger(root, sweepStore(settings, policy).keptBytes);
  });
}

/** The work of the background process. Runs that end meanwhile leave the quota to it, so it looks again. */
export async function sweepInBackground(settings: Settings): Promise<void> {
  const { root, ttlMs } = settings;
  const policy = { ttlMs, maxBytes: storeQuotaBytes(settings), isAutomatic: true };
  for (let round = 1; ; round++) {
    addToLedger(root, sweepStore(settings, policy).keptBytes);
    if (round === BACKGROUND_ROUNDS || (readLedger(root)?.bytes ?? 0) <= policy.maxBytes) return;
    await new Promise((resolve) => setTimeout(resolve, ROUND_PAUSE_MS));
    restartLedger(root);
  }
}

function sweepIfQuick(settings: Settings, policy: AutomaticPolicy): boolean {
  if (countEntries(settings.root, 2, QUICK_ENTRIES) > QUICK_ENTRIES) return false;
  const plan = planStoreSweep(settings, policy);
  const mustWait =
    totalBytes(plan.kept) > policy.maxBytes &&
    plan.kept.some(({ isLive, isHandingOver }) => isLive || isHandingOver);
  if (mustWait || totalBytes(plan.removed) > QUICK_FREED_BYTES) return false;
  addToLedger(settings.root, applySweep(settings, plan).keptBytes);
  return true;
}

/** Stops counting once it is past `limit`. */
function countEntries(path: string, depth: number, limit: number): number {
  const folder = bestEffort(() => opendirSync(path));
  let count = 0;
  for (let entry = folder?.readSync(); entry && count <= limit; entry = folder?.readSync())
    count +=
      1 +
      (depth > 1 && entry.isDirectory() ? countEntries(join(path, entry.name), depth - 1, limit - count) : 0);
  folder?.closeSync();
  return count;
}

/** It shares no pipe, folder or environment with the run, so nothing waits for it. */
function startBackgroundSweep(program: string, root: string, { ttlMs, maxBytes }: AutomaticPolicy): void {
  const env = {
    SPILL_DIR: root,
    SPILL_TTL: `${ttlMs}ms`,
    SPILL_MAX_STORE: String(maxBytes),
    ELECTRON_RUN_AS_NODE: '1',
  };
  spawn(process.execPath, [program, 'sweep', '--background'], {
    env,
    cwd: parse(root).root,
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  })
    .on('error', () => {})
    .unref();
}
