import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { posixTest as test } from '../support/platform.js';
import { isAlive, lineIn } from '../support/processes.js';
import { sandbox, until } from '../support/sandbox.js';

/** Starts a line that writes a pid to the file `ready`, and waits for that. */
async function startWaiting(line, { flags = [], ...options } = {}) {
  const box = sandbox();
  const run = box.start([...flags, '--', 'sh', '-c', line], options);
  return { box, ...run, pid: Number(await lineIn(join(box.cwd, 'ready'))) };
}

const untilSaving = (box) => until(() => box.storeFiles().some((file) => file.endsWith('.txt.part')));

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s reaches the child, and spill prints and then dies of it',
  async (signal) => {
    const run = await startWaiting('echo step1; echo $$ > ready; exec sleep 60');
    run.child.kill(signal);
    expect(await run.result).toMatchObject({ signal, stdout: 'step1\n' });
    expect(isAlive(run.pid)).toBe(false);
  },
);

test('SIGQUIT gives 131', async () => {
  const run = await startWaiting('ulimit -c 0; echo $$ > ready; exec sleep 60');
  run.child.kill('SIGQUIT');
  expect((await run.result).exitCode).toBe(131);
});

test.each(['TERM', 'USR1', 'ALRM', 'ABRT'])(
  'a child that handles %s keeps its own status and last words',
  async (signal) => {
    const run = await startWaiting(
      `trap 'echo bye; exit 7' ${signal}; echo $$ > ready; while :; do sleep 0.05; done`,
    );
    run.child.kill(`SIG${signal}`);
    expect(await run.result).toMatchObject({ exitCode: 7, stdout: 'bye\n' });
  },
);

test('a child that ignores SIGTERM is killed', async () => {
  const run = await startWaiting(`trap '' TERM; echo $$ > ready; sleep 60`);
  run.child.kill('SIGTERM');
  expect((await run.result).signal).toBe('SIGTERM');
  expect(isAlive(run.pid)).toBe(false);
});

test('a signal to the whole group reaches the child once', async () => {
  const script = `let count = 0;
    process.on("SIGINT", () => { count++; setTimeout(() => { console.log(count); process.exit(); }, 600); });
    fs.writeFileSync("ready", process.pid + "\\n"); setTimeout(() => {}, 60000);`;
  const run = await startWaiting(`exec node -e '${script}'`, { detached: true });
  process.kill(-run.child.pid, 'SIGINT');
  expect((await run.result).stdout).toBe('1\n');
});

test.each([[[]], [['--timeout', '1h']]])(
  'SIGKILL of spill %j ends the child and leaves the output readable',
  async (flags) => {
    const run = await startWaiting('echo step1; echo $$ > ready; exec sleep 60', { flags });
    await untilSaving(run.box);
    const part = join(
      run.box.store,
      run.box.storeFiles().find((file) => file.endsWith('.txt.part')),
    );
    await until(() => readFileSync(part, 'utf8') === 'step1\n');
    run.child.kill('SIGKILL');
    await until(() => !isAlive(run.pid));
    const { stdout } = await run.box.spill(['read']);
    expect(stdout).toContain('interrupted');
    expect(stdout).toContain('step1');
  },
);

test('--timeout ends the descendants too, and gives 124', async () => {
  const line = '(sleep 60 >/dev/null 2>&1 & echo $! > ready); seq 9000; sleep 60';
  const run = await startWaiting(line, { flags: ['--timeout', '1s'], detached: true });
  const result = await run.result;
  expect(result.exitCode).toBe(124);
  expect(result.stdout).toMatch(/^\[spill: exit 124 \(timed out\)/);
  expect(isAlive(run.pid)).toBe(false);
});

test('a timeout with little output says so on stderr', async () => {
  const result = await sandbox().spill(['--timeout', '200ms', 'sleep', '60']);
  expect(result).toMatchObject({
    exitCode: 124,
    stdout: '',
    stderr: expect.stringMatching(/timed out.*no output for the last \d/),
  });
});

test('a timeout says how long the command had been silent', async () => {
  const { stdout } = await sandbox().spill(['--timeout', '2s', '-c', 'seq 9000; exec sleep 60']);
  expect(stdout).toMatch(/no output for the last \d\.\ds/);
});

test('TERM ends the descendants too', async () => {
  const run = await startWaiting('sleep 60 & echo $! > ready; wait');
  run.child.kill('SIGTERM');
  await run.result;
  expect(isAlive(run.pid)).toBe(false);
});

test.each([
  ['TERM', 143],
  ['KILL', 137],
])('%s to the command’s parent ends the command', async (signal, exitCode) => {
  const run = await startWaiting('echo step1; echo $PPID > ready; exec sleep 60');
  process.kill(run.pid, `SIG${signal}`);
  expect(await run.result).toMatchObject({ exitCode, stdout: 'step1\n' });
});

test('under nohup, a hang-up ends neither spill nor the command', async () => {
  const line = `nohup spill -- sh -c 'kill -HUP 0; sleep 0.3; echo lived'`;
  expect((await sandbox().sh(`trap : HUP; ${line}; echo $?`, { detached: true })).stdout).toBe('lived\n0\n');
});

test('an interrupted pipe still prints what came', async () => {
  const box = sandbox();
  const run = box.start([], { input: null });
  run.child.stdin.write('step1\n');
  await untilSaving(box);
  run.child.kill('SIGTERM');
  expect(await run.result).toMatchObject({ signal: 'SIGTERM', stdout: 'step1\n' });
});
