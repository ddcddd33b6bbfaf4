// Installs spill outside the checkout, from its tarball and from its last commit, and uses it as a project would.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { packageFile } from '../src/package-files.js';

const PROJECT_FILES = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'many.test.js': `import assert from 'node:assert'; import test from 'node:test';
    for (let n = 0; n < 2000; n++) test('adds ' + n, () => assert.ok(n !== 900, 'the planted fault'));`,
  'host.ts': `import { createSpillWriter, excerpt, grep, type Reply, run, type SpillWriter } from 'spill';
    const writer: SpillWriter = createSpillWriter({ startupSweepTtlMs: false });
    const reply: Reply = await run(['seq', '9000'], { budget: 500 });
    const matches = await grep('^4242$', reply.path ?? undefined);
    console.log(matches.text, (await excerpt('row\\n'.repeat(9000), { writer })).spilled);
    // @ts-expect-error: not a tier
    export const never = () => excerpt('', { sensitivity: 'top' });`,
};

const top = mkdtempSync(join(tmpdir(), 'spill-package-'));
try {
  const packed = execaSync('npm', ['pack', '--silent', '--pack-destination', top], { cwd: packageFile('.') });
  const sources = {
    tarball: join(top, packed.stdout.split('\n').at(-1) as string),
    git: `git+file://${packageFile('')}`,
  };
  for (const [name, source] of Object.entries(sources)) {
    const cwd = join(top, name);
    mkdirSync(cwd);
    for (const [file, text] of Object.entries(PROJECT_FILES)) writeFileSync(join(cwd, file), text);
    const inProject = execaSync({ cwd, env: { SPILL_DIR: join(top, 'store') }, preferLocal: true });
    inProject('npm', ['install', '--no-audit', '--no-fund', source, '@types/node@20']);

    const failed = inProject('npx', ['spill', '--', 'npm', 'test'], { reject: false });
    assert.equal(failed.exitCode, 1);
    assert.match(failed.stdout, /^\[spill: exit 1 .*the planted fault/s);
    assert.match(inProject('npx', ['spill', 'grep', 'adds 1234']).stdout, /adds 1234/);

    const strict = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
    inProject(packageFile('node_modules/.bin/tsc'), [...strict, 'host.ts']);
    assert.match(inProject('node', ['host.js']).stdout, /4242.* true$/s);
    console.log(`Installed from ${name}: the CLI, the library and its types work.`);
  }
} finally {
  rmSync(top, { recursive: true, force: true });
}
