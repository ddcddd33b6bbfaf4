import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';

const LOG_SCRIPT =
  'for (let i = 0; i < 3000; i++) console.log(i === 900 ? "Error: at a.js:1" : "ok " + i); process.exitCode = 1';
const FAILING_COMMAND = [process.execPath, '-e', LOG_SCRIPT];

/** V8 caches only the functions that have run, so these stand for common use. */
const TYPICAL_CALLS = [
  ['--', process.execPath, '-e', '0'],
  ['--', ...FAILING_COMMAND],
  // A second run has a history.
  ['--', ...FAILING_COMMAND],
  ['--budget', '2k', '--', ...FAILING_COMMAND],
  ['read'],
];

export function warmCodeCache(): void {
  const store = mkdtempSync(join(tmpdir(), 'spill-build-'));
  // V8 refuses a cache that was made under other flags, and npm may pass some in NODE_OPTIONS.
  const env = { PATH: process.env.PATH, SPILL_DIR: store, SPILL_EXTEND_CODE_CACHE: '1' };
  for (const args of TYPICAL_CALLS) {
    execaSync(process.execPath, ['bin/spill.js', ...args], {
      env,
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });
  }
  rmSync(store, { recursive: true, force: true });
}
