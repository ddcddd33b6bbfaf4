import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, lineIn } from '../support/processes.js';
import { sandbox, until } from '../support/sandbox.js';

/** Starts a line that writes a pid to the file `ready`, and waits for that. */
async function startWaiting(line, { flags = [], ...options } = {}) {
  const box = sandbox();
  const run = box.start([...flags, '--', 'sh', '-c', line], options);
  return { box, ...run, pid: Number(await lineIn(join(box.cwd, 'ready'))) };
}

/** The file opens after a second, well after the sentinel has started. */
const untilSettled = (box) => until(() => box.storeFiles().some((file) => file.endsWith('.txt.part')));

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

test.each(['TERM', 'USR1'])('a child that handles %s keeps its own status and last words', async (signal) => {
  const run = await startWaiting(
    `trap 'echo bye; exit 7' ${signal}; echo $$ > ready; while :; do sleep 0.05; done`,
  );
  run.child.kill(`SIG${signal}`);
  expect(await run.result).toMatchObject({ exitCode: 7, stdout: 'bye\n' });
});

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
  await untilSettled(run.box);
  process.kill(-run.child.pid, 'SIGINT');
  expect((await run.result).stdout).toBe('1\n');
});

test.each([[[]], [['--timeout', '1h']]])(
  'SIGKILL of spill %j ends the child and leaves the output readable',
  async (flags) => {
    const run = await startWaiting('echo step1; echo $$ > ready; exec sleep 60', { flags });
    await untilSettled(run.box);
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
  expect(result).toMatchObject({ exitCode: 124, stdout: '', stderr: expect.stringContaining('timed out') });
});

test('an interrupted pipe still prints what came', async () => {
  const box = sandbox();
  const run = box.start([], { input: null });
  run.child.stdin.write('step1\n');
  await untilSettled(box);
  run.child.kill('SIGTERM');
  expect(await run.result).toMatchObject({ signal: 'SIGTERM', stdout: 'step1\n' });
});
