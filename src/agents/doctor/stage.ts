import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TIMEOUT_MS = 30_000;
export const SAMPLE_ERROR = 'Error: this failure is a rehearsal';

/** A folder and a store for one check, so that it leaves nothing among the user's runs. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), 'spill-doctor-'));
  /** A long failure's output, which is also in `sample.txt`. */
  readonly sample = `${'a step that went well\n'.repeat(10_000)}${SAMPLE_ERROR}\n`;

  static async use<T>(check: (stage: Stage) => T | Promise<T>): Promise<T> {
    const stage = new Stage();
    try {
      writeFileSync(join(stage.folder, 'sample.txt'), stage.sample);
      return await check(stage);
    } finally {
      rmSync(stage.folder, { recursive: true, force: true });
    }
  }

  /** Gives what the program printed. */
  run(program: string, args: string[], options: SpawnSyncOptions = {}): string {
    const env = { ...process.env, ...options.env, SPILL_DIR: join(this.folder, 'store') };
    return (
      spawnSync(program, args, { cwd: this.folder, timeout: TIMEOUT_MS, ...options, env }).output?.join('') ??
      ''
    );
  }

  runHook(command: string, payload: object): string {
    return this.run('/bin/sh', ['-c', command], { input: JSON.stringify(payload) });
  }
}
