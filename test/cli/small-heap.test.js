import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const IS_CACHE_REFUSED = `
  const twice = fs.readFileSync(\`dist/cli/run-\${process.version}-\${process.arch}.cache\`);
  const cachedData = twice.subarray(0, twice.length / 2);
  new vm.Script(fs.readFileSync('dist/cli/run.js', 'latin1'), { cachedData }).cachedDataRejected`;

test('a code cache that a large run saves is of use to the next run', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'spill-cache-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const folder of ['bin', 'dist'])
    cpSync(folder, join(cwd, folder), { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const env = { PATH: process.env.PATH, SPILL_DIR: join(cwd, 'store') };
  const node = (...args) => execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8' });

  node('bin/spill.js', '--', 'seq', '100000');

  expect(node('-p', IS_CACHE_REFUSED)).toBe('false\n');
});
