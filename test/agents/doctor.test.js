import { expect, test } from 'vitest';
import { filesUnder, sandbox } from '../support/sandbox.js';
import { moveAway, pathWithoutSpill, readHome, SETTINGS, succeed, writeHome } from './support/home.js';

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
  expect([...box.storeFiles().filter((name) => name.includes('/')), ...filesUnder(box.tmp)]).toEqual([]);

  moveAway(box, 'entry');
  expect(await verdicts(box, { PATH: pathWithoutSpill(box) })).toMatchObject({
    exitCode: 2,
    ...each((name) => expect.stringContaining(`Run \`spill install ${name}\``)),
  });
});

test('doctor names an unusable store, a bad variable and settings that have lost or disabled the hook', async () => {
  const box = sandbox();
  await succeed(box, 'install', 'codex');
  await succeed(box, 'install', 'gemini');
  writeHome(box, SETTINGS.codex, '');
  writeHome(
    box,
    SETTINGS.gemini,
    readHome(box, SETTINGS.gemini).replace('{', '{"hooksConfig":{"disabled":["spill"]},'),
  );

  const [badStore, badVariable] = await Promise.all([
    verdicts(box, { SPILL_DIR: '/dev/null/x' }),
    verdicts(box, { SPILL_BUDGET: 'lots' }),
  ]);

  expect(badStore).toMatchObject({
    exitCode: 2,
    store: expect.stringContaining('/dev/null/x'),
    gemini: expect.stringContaining('hooksConfig.disabled'),
    codex: expect.stringContaining('no longer runs this spill'),
  });
  expect(badVariable.store).toContain('SPILL_BUDGET');
});

test.each([
  ['claude', (text) => text.replace('"env": {', '"env": { "SPILL_DIR": "/dev/null/x",'), 'was not excerpted'],
  ['claude', (text) => text.replace('"env": {', '"env": { "SPILL_DISABLE": "1",'), 'SPILL_DISABLE'],
  ['claude', (text) => text.replace('"allowRead"', '"denyRead": ["~/"], "other"'), 'denyRead hides'],
  [
    'codex',
    (text) => `[shell_environment_policy]\ninclude_only = ["PATH", "*_ENV"]\n${text}`,
    'drops SHLVL, ZDOTDIR',
  ],
  ['codex', (text) => text.replace(/SHLVL.*/, ''), 'SHLVL'],
  ['opencode', (text) => text.replace('plugins }', '}'), 'out of date'],
])("doctor goes by %s's own settings: case %#", async (harness, edit, cause) => {
  const box = sandbox();
  await succeed(box, 'install', harness);
  writeHome(box, SETTINGS[harness], edit(readHome(box, SETTINGS[harness])));

  expect(await verdicts(box)).toMatchObject({ exitCode: 2, [harness]: expect.stringContaining(cause) });
});
