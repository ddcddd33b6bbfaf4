import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { moveAway, SETTINGS, succeed, writeHome } from './support/home.js';

async function verdicts(box, env) {
  const { exitCode, stdout } = await box.spill(['doctor', '--json'], { env });
  const { checks } = JSON.parse(stdout);
  return { exitCode, ...Object.fromEntries(checks.map(({ name, ok, detail }) => [name, ok || detail])) };
}

test('doctor runs each integration, leaves nothing behind, and notices when spill has gone', async () => {
  const box = sandbox();
  for (const harness of Object.keys(SETTINGS)) await succeed(box, 'install', harness);
  const each = (verdict) => Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, verdict(name)]));

  expect(await verdicts(box)).toEqual({ exitCode: 0, store: true, ripgrep: true, ...each(() => true) });
  expect([...box.storeFiles().filter((name) => name.includes('/')), ...readdirSync(box.tmp)]).toEqual([]);

  moveAway(box, 'entry');
  expect(await verdicts(box, { PATH: '/usr/bin:/bin' })).toMatchObject({
    exitCode: 2,
    ...each((name) => expect.stringContaining(`Run \`spill install ${name}\``)),
  });
});

test('doctor names an unusable store, a bad variable and settings that have lost the hook', async () => {
  const box = sandbox();
  await succeed(box, 'install', 'codex');
  writeHome(box, SETTINGS.codex, '{}');

  const [badStore, badVariable] = await Promise.all([
    verdicts(box, { SPILL_DIR: '/dev/null/x' }),
    verdicts(box, { SPILL_BUDGET: 'lots' }),
  ]);

  expect(badStore).toMatchObject({
    exitCode: 2,
    store: expect.stringContaining('/dev/null/x'),
    codex: expect.stringContaining('no longer runs this spill'),
  });
  expect(badVariable.store).toContain('SPILL_BUDGET');
});
