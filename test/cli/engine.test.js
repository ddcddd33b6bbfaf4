import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

/** Runs the CLI, and says at its end whether V8 refused each code cache. */
const WATCH_CACHES = `
  const vm = require('node:vm');
  const refusals = [];
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args);
      refusals.push(this.cachedDataRejected);
    }
  };
  process.on('exit', () => console.error(JSON.stringify([...new Set(refusals)])));
  require('./bin/spill.js');`;

test('the code caches that a long run saves serve the next, which also changes the flags of V8', () => {
  const { cwd, env } = sandbox();
  for (const folder of ['bin', 'dist'])
    cpSync(folder, join(cwd, folder), { recursive: true, filter: (path) => !path.endsWith('.cache') });
  writeFileSync(join(cwd, 'watch.cjs'), WATCH_CACHES);
  const run = (script) =>
    spawnSync(process.execPath, [script, '--', 'seq', '100000'], { cwd, env, encoding: 'utf8' });

  expect(run('bin/spill.js').stderr).toBe('');
  expect(run('watch.cjs').stderr).toBe('[false]\n');
});
