import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { randomCallId } from '../../ids.js';
import { readSwitch, resolveSettings } from '../../settings/settings.js';

const TIMEOUT_MS = 30_000;
export const SAMPLE_ERROR = 'Error: this failure is a rehearsal';
const STEPS = 'a step that went well\n'.repeat(5000);

/** A folder and a session for one check. It uses the real store, and leaves nothing among the user's runs. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), 'spill-doctor-'));
  readonly session = `doctor-${randomCallId()}`;
  /** A long failure's output, which is also in `sample.txt`. */
  readonly sample = `${STEPS}${SAMPLE_ERROR}\n${STEPS}`;
  private readonly litter = [this.folder];

  static async use<T>(check: (stage: Stage) => T | Promise<T>): Promise<T> {
    const stage = new Stage();
    try {
      writeFileSync(join(stage.folder, 'sample.txt'), stage.sample);
      return await check(stage);
    } finally {
      for (const path of stage.litter) bestEffort(() => rmSync(path, { recursive: true }));
    }
  }

  discardLater(path: string): string {
    this.litter.push(path);
    return path;
  }

  /** The sample under this name in the temporary folder. */
  temporarySample(name: string): string {
    const path = join(tmpdir(), name);
    writeFileSync(path, this.sample, { flag: 'wx', mode: 0o600 });
    return this.discardLater(path);
  }

  /** Gives what the program printed. */
  run(program: string, args: string[], options: SpawnSyncOptions = {}): string {
    const env = { ...process.env, ...options.env, SPILL_SESSION: this.session };
    // Settings that spill refuses are the likeliest reason for a failed rehearsal, so their error is the answer.
    this.discardLater(join(resolveSettings({ env }).root, this.session));
    if (readSwitch('disable', env)) throw new Error('SPILL_DISABLE is set, so it does nothing. Unset it.');
    const { output } = spawnSync(program, args, { cwd: this.folder, timeout: TIMEOUT_MS, ...options, env });
    return output?.join('') ?? '';
  }

  runHook(command: string, payload: object): string {
    return this.run('/bin/sh', ['-c', command], { input: JSON.stringify(payload) });
  }
}
