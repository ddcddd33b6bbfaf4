import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { excerpt, grep, read, run, sweep } from '../../src/index.js';
import { posixTest } from '../support/platform.js';
import { seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';

function session(extraEnv) {
  const box = sandbox({ SPILL_SESSION: 's', ...extraEnv });
  const options = { env: box.env, cwd: box.cwd };
  const make = (text, exitCode, label = 'make') => excerpt(text, { ...options, label, exitCode });
  return { ...box, options, make, journal: join(box.store, 's/.spill-journal') };
}

describe('the latest run', () => {
  posixTest('is the one just started, from its first moment and after SIGKILL', async () => {
    const box = session();
    await box.make(`${seq(9000)}ready\n`, 0);

    const started = box.start(['-c', 'echo step1; read line'], { input: null });
    const page = await until(async () => (await read(undefined, box.options)).text.includes('step1'));
    expect([page, (await grep('ready', undefined, box.options)).count]).toEqual([true, 0]);
    started.child.kill('SIGKILL');
    started.child.stdin.end();
    await started.result;

    expect(await read(undefined, box.options)).toMatchObject({ state: 'interrupted', lines: ['step1'] });
  });

  posixTest('is one that has printed nothing yet', async () => {
    const box = session();
    await box.make(seq(9000), 0);
    const stop = new AbortController();

    const running = run({ shell: 'touch up; exec sleep 60' }, { ...box.options, signal: stop.signal });
    await until(() => existsSync(join(box.cwd, 'up')));

    expect(await read(undefined, box.options)).toMatchObject({ state: 'running', totalLines: 0 });
    stop.abort();
    await running;
  });

  posixTest('is not the run that the reader is a part of', async () => {
    const box = session();
    await box.make(seq(9000), 0);

    expect((await box.spill(['--', 'spill', 'grep', '-c', '^9000$'])).stdout).toBe('1\n');
  });

  test('is found after a torn entry, and is unknown if its own entry is torn', async () => {
    const box = session();
    await box.make(seq(9000), 0);

    appendFileSync(box.journal, '{"atMs":17');
    await expect(read(undefined, box.options)).rejects.toThrow(/unknown.*damaged.*spill show/);
    await box.make('small\n', 0, 'echo small');
    await expect(read(undefined, box.options)).rejects.toThrow(/echo small.*fitted/);
  });
});

describe('a run that fits keeps its file', () => {
  posixTest('if a reader was shown its id', async () => {
    const box = session();
    const started = box.start(['-c', 'read line; echo EADDRINUSE; exit 1'], { input: null });
    const { call } = await until(() => read(undefined, box.options).catch(() => undefined));

    started.child.stdin.end('\n');

    expect(await started.result).toMatchObject({ stdout: 'EADDRINUSE\n', exitCode: 1 });
    expect(await read(call, box.options)).toMatchObject({ lines: ['EADDRINUSE'], exitCode: 1 });
    expect(box.storeFiles().filter((file) => file.includes(call))).toHaveLength(2);
  });

  test('if its caller chose the id', async () => {
    const box = session();

    await run([process.execPath, '-p', '1'], { ...box.options, call: 'job' });

    expect((await read('job', box.options)).lines).toEqual(['1']);
  });

  test('if the same command has a saved failure, and not otherwise', async () => {
    const box = session();
    await box.make(seq(9000), 0, 'build');
    await box.make(`${seq(9000)}FAIL\n`, 1);

    const others = [await box.make('ok\n', 0, 'build'), await box.make('ok\n', 0, 'lint')];
    const rerun = await box.make('ok\n', 0);

    expect(others.map(({ path }) => path)).toEqual([null, null]);
    expect(rerun).toMatchObject({ spilled: false, text: 'ok\n', path: expect.any(String) });
    expect(await grep('FAIL', undefined, box.options)).toMatchObject({ count: 0, call: rerun.call });
  });
});

test('a sweep spares the previous run, which the reply has just named', async () => {
  const box = session({ SPILL_MAX_STORE: '200KB' });
  const calls = [];
  for (const label of ['make', 'other', 'make']) calls.push((await box.make(seq(30_000), 1, label)).call);

  expect(calls.map((call) => box.storeFiles().includes(join('s', `${call}.txt`)))).toEqual([
    true,
    false,
    true,
  ]);
});

test('a search that a sweep overtakes answers, or says so', async () => {
  const box = session();
  const { call } = await box.make('a plain line of a long log\n'.repeat(170_000), 0);

  const searching = grep('plain', call, { ...box.options, maxCount: 1 });
  await sweep({ ...box.options, olderThan: 0 });

  expect((await searching).count).toBeGreaterThan(0);
  await expect(grep('plain', call, box.options)).rejects.toThrow(/has been swept/);
});
