import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';

/** Reports of three common tools, which between them use most of what the formats share. */
const REPORTS = `
\x1b[31m FAIL \x1b[0m src/cart.test.js
  ● cart › adds tax

    expect(received).toBe(expected)

    Expected: 12
    Received: 10

      at Object.<anonymous> (src/cart.test.js:8:20)
      at run (node_modules/jest-circus/build/run.js:1:1)

Tests:       1 failed, 40 passed, 41 total
=================================== FAILURES ===================================
__________________________________ test_total __________________________________

    def test_total():
>       assert total() == 12
E       assert 10 == 12

tests/test_cart.py:8: AssertionError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total - assert 10 == 12
========================= 1 failed, 40 passed in 0.52s =========================
src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
`;

const steps = (count: number) =>
  Array.from(
    { length: count },
    (_, step) => `2027-01-04T10:00:00.0000000Z step ${step} of build/part${step % 9}.o\n`,
  ).join('');

const LOGS = {
  fitting: steps(60),
  unknown: `${steps(900)}Error: no database\n    at connect (db.js:1:2)\n${steps(900)}warning: gave up\n`,
  reports: steps(900) + REPORTS,
};

const print = (log: keyof typeof LOGS, exitCode: number) => [
  '--',
  process.execPath,
  '-e',
  `process.stdout.write(fs.readFileSync("${log}")); process.exitCode = ${exitCode}`,
];

/** V8 caches only the functions that have run, so these stand for common use. */
const TYPICAL_CALLS = [
  print('fitting', 0),
  print('unknown', 0),
  print('unknown', 1),
  print('reports', 1),
  // A second run has a history.
  ['--budget', '2k', ...print('reports', 1)],
  ['read', '--offset', '500'],
  ['grep', '-i', 'error'],
  ['hook', 'gemini'],
  ['hook', 'codex', '/bin/sh', '-c'],
];

export function warmCodeCache(): void {
  const folder = mkdtempSync(join(tmpdir(), 'spill-build-'));
  for (const [name, log] of Object.entries(LOGS)) writeFileSync(join(folder, name), log);
  // V8 refuses a cache that was made under other flags, and npm may pass some in NODE_OPTIONS.
  const env = {
    PATH: process.env.PATH,
    SPILL_DIR: join(folder, 'store'),
    SPILL_EXTEND_CODE_CACHE: '1',
    SPILL_CODEX_LINE: 'true',
    HOME: folder,
  };
  for (const args of TYPICAL_CALLS) {
    const options = { cwd: folder, env, extendEnv: false, reject: false, input: '{}' };
    execaSync(process.execPath, [resolve('bin/spill.js'), ...args], options);
  }
  rmSync(folder, { recursive: true, force: true });
}
