import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';
import { moveAway, readHome, SETTINGS, succeed, writeHome } from './support/home.js';
import { BUILD_OUTPUT, BUILD_SCRIPT, ERROR, hintsIn, SOURCE_FILE } from './support/long-failure.js';

const THREAD = '01a2e160-4ed4-77a3-978e-78ffdda50c1f';

/** Starts shells as Codex does in code mode, with the variables that the install has set. */
async function codex(env, box = sandbox()) {
  await succeed(box, 'install', 'codex');
  box.write('build.sh', BUILD_SCRIPT);
  const { set } = parse(readHome(box, SETTINGS.codex)).shell_environment_policy;

  function start(line, more) {
    const child = spawn('/bin/bash', ['-c', line], {
      cwd: box.cwd,
      env: { ...box.env, ...set, CODEX_THREAD_ID: THREAD, CODEX_TOOL_CALL_ID: 'exec-1', ...env, ...more },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill());
    let text = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (more) => (text += more));
    return {
      child,
      soFar: () => text,
      result: once(child, 'close').then(([exitCode]) => ({ exitCode, text })),
    };
  }
  return { ...box, start, bash: (line, more) => start(line, more).result };
}

test('a long failure is saved whole and excerpted, and its hints are not runs', async () => {
  const box = await codex();

  const { exitCode, text } = await box.bash('sh build.sh');

  expect(exitCode).toBe(3);
  expect(text).toContain(ERROR);
  expect(text.length).toBeLessThan(12_100);
  expect(dirname(savedPath(text))).toBe(join(box.store, THREAD));
  expect(readFileSync(savedPath(text), 'utf8')).toBe(BUILD_OUTPUT);
  expect((await box.bash(hintsIn(text, 'undeclared').grep)).text).toContain(ERROR);
  expect((await box.bash('spill read --tail 1')).text).toContain('module 40000');
  expect(await box.bash('echo short; exit 7')).toEqual({ exitCode: 7, text: 'short\n' });
  expect((await box.bash('spill read')).exitCode).toBe(2);
});

test("a script gets all of a success, and a file near the limit is left for Codex's own cut", async () => {
  const box = await codex();
  box.write('rates.js', SOURCE_FILE);
  const direct = { CODEX_TOOL_CALL_ID: 'call_1' };

  const [scripted, file, shown] = await Promise.all([
    box.bash('seq 100000'),
    box.bash('cat rates.js', direct),
    box.bash('seq 100000', direct),
  ]);

  expect(scripted.text === seq(100_000)).toBe(true);
  expect(file.text).toBe(SOURCE_FILE);
  expectWithinBudget(shown.text.slice(shown.text.indexOf('[spill: exit 0')));
});

test('a running command is live, a little at once and a flood after a pause, and signals reach it', async () => {
  const box = await codex();
  const running = box.start(
    'trap "echo bye; exit 9" TERM; echo first; until [ -e go ]; do sleep 0.02; done; seq 3000; while sleep 0.02; do :; done',
  );

  await until(() => running.soFar() === 'first\n');
  box.write('go', '');
  await until(() => running.soFar().endsWith('3000\n'));
  running.child.kill('SIGTERM');

  expect(await running.result).toMatchObject({
    exitCode: 9,
    text: expect.stringMatching(/3000\n(?:Terminated\n)?bye\n$/),
  });
});

test("the command has the user's own start-up file and variables, and none of spill's", async () => {
  const box = sandbox();
  box.env.BASH_ENV = writeHome(box, 'at-install', 'greet() { echo hello; }');
  const shell = await codex({ NODE_OPTIONS: '--require ./missing.js', 'odd.name': 'kept' }, box);
  const line = `greet; printenv NODE_OPTIONS odd.name; env | grep -c 'SPILL_CODEX\\|ZDOTDIR'; x=$(bash -c 'seq 50000; exit 1'); echo \${#x}`;

  expect((await shell.bash(line)).text).toBe(
    `hello\n--require ./missing.js\nkept\n0\n${seq(50_000).length - 1}\n`,
  );

  moveAway(box, 'node');
  expect((await shell.bash('greet')).text).toBe('hello\n');
});

test.each([
  ['spill is uninstalled', (box) => succeed(box, 'uninstall', 'codex')],
  ['spill is gone', (box) => moveAway(box, 'entry')],
  ['a variable is bad', () => {}, { SPILL_BUDGET: 'lots' }],
  ['spill is disabled', () => {}, { SPILL_DISABLE: '1' }],
])('when %s, the command runs once and its output is untouched', async (_, breakIt, env) => {
  const box = await codex(env);
  await breakIt(box);

  const { exitCode, text } = await box.bash('sh build.sh 2>&1');

  expect([exitCode, text === BUILD_OUTPUT]).toEqual([3, true]);
  expect(readFileSync(join(box.cwd, 'runs'), 'utf8')).toBe('ran\n');
});

test('a flood that outruns a poll keeps its end, and says that the rest is saved', async () => {
  const box = await codex();
  const running = box.start('seq 2000000; until [ -e go ]; do sleep 0.02; done');

  await until(() => running.soFar().endsWith('\n2000000\n'));
  const pieces = running.soFar().split(/\[spill: .* came too fast.*\]\n/);
  box.write('go', '');

  expect(pieces.length).toBeGreaterThan(1);
  expect(seq(2_000_000).endsWith(pieces.at(-1))).toBe(true);
  expect(readFileSync(savedPath((await running.result).text), 'utf8') === seq(2_000_000)).toBe(true);
});
