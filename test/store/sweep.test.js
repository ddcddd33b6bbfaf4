import {
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { sweep } from '../../src/api/sweep.ts';
import { posixTest } from '../support/platform.js';
import { save } from '../support/reading.js';
import { savedPath, seq } from '../support/replies.js';
import { filesUnder, sandbox, until } from '../support/sandbox.js';

const DAY_S = 86_400;

function age(folder, days, only = '') {
  const time = Date.now() / 1000 - days * DAY_S;
  for (const name of filesUnder(folder))
    if (name.startsWith(only)) utimesSync(join(folder, name), time, time);
}

const bodies = (box) => box.storeFiles().filter((name) => /\.txt(\.part)?$/.test(name));
const sweepJson = async (box, ...args) => JSON.parse((await box.spill(['sweep', '--json', ...args])).stdout);

/** A run that has opened its file, and goes on until its stdin ends. */
async function startLive(box, session, options) {
  const run = box.start(
    ['--session', session, '--call', 'live', '--', 'sh', '-c', 'seq 9000; read wait; echo end'],
    { input: null, ...options },
  );
  await until(() => existsSync(join(box.store, session, 'live.txt.part')));
  return run;
}

test('a session goes once its newest activity is older than the TTL, and a dry run only counts', async () => {
  const box = sandbox();
  for (const [session, call] of [
    ['idle', 'a'],
    ['busy', 'a'],
    ['busy', 'b'],
  ])
    await save(box, seq(1000), { session, call });
  age(join(box.store, 'idle'), 8);
  age(join(box.store, 'busy'), 8, 'a.');
  const bytes = ['a.txt', 'a.txt.meta.json'].reduce(
    (sum, name) => sum + statSync(join(box.store, 'idle', name)).size,
    0,
  );
  const expected = { removedSessions: 1, removedOutputs: 1, freedBytes: bytes, keptOutputs: 2 };

  expect(await sweepJson(box, '--dry-run')).toMatchObject({ ...expected, dryRun: true });
  expect(await sweepJson(box)).toMatchObject(expected);
  expect(bodies(box)).toEqual(['busy/a.txt', 'busy/b.txt']);
  expect(existsSync(join(box.store, 'idle'))).toBe(false);
});

test('the quota takes the oldest outputs first', async () => {
  const box = sandbox();
  for (const call of ['a', 'b', 'c']) await save(box, 'x'.repeat(100_000), { session: 's', call });
  age(join(box.store, 's'), 1, 'b.');

  expect((await box.spill(['sweep', '--max-size', '250KB'])).stdout).toMatch(
    /^Removed 0 sessions and 1 output, freeing 98KB/,
  );
  expect(bodies(box)).toEqual(['s/a.txt', 's/c.txt']);
});

test.each([
  ['sweep --older-than 7', /needs a duration with a unit/],
  ['sweep --older-than 0s --max-size lots', /needs a size/],
  ['clear ..', /needs an id/],
  ['clear', /missing required argument/],
])('%s is refused, and deletes nothing', async (command, message) => {
  const box = sandbox();
  await save(box, 'x');
  const files = box.storeFiles();

  expect(await box.sh(`spill ${command}`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
  expect(box.storeFiles()).toEqual(files);
});

posixTest("other people's files are never removed", async () => {
  const box = sandbox();
  const names = [
    'notes.txt',
    'docs/a.txt',
    'docs/b.txt.part',
    'game/c.txt',
    'game/c.txt.meta.json',
    'mixed/mine.txt',
    'deep/er/d.txt',
  ];
  for (const name of names) box.write(name, '{"version":1}');
  mkdirSync(join(box.cwd, 'empty'));
  await save(box, 'elsewhere', { session: 'linked' });
  symlinkSync(join(box.store, 'linked'), join(box.cwd, 'linked'));
  await save(box, 'x', { dir: box.cwd, session: 'mixed' });

  const result = await sweepJson(box, '--dir', '.', '--older-than', '0s', '--max-size', '0');
  await box.sh('for session in docs game linked empty; do spill clear --dir . $session; done');

  expect(result.removedOutputs).toBe(1);
  for (const name of [...names, 'empty', 'linked']) expect(existsSync(join(box.cwd, name)), name).toBe(true);
  expect(bodies(box)).toHaveLength(1);
});

test('clear removes one session but for its live run, and an interrupted run goes too', async () => {
  const box = sandbox();
  for (const session of ['s', 'other']) await save(box, 'x', { session, call: 'done' });
  const run = await startLive(box, 's');

  expect((await box.spill(['clear', 's'])).stdout).toMatch(/Removed 1 output.*1 still running/);
  expect(bodies(box)).toEqual(['other/done.txt', 's/live.txt.part']);
  run.child.kill('SIGKILL');
  await run.result;
  await box.spill(['clear', 's']);
  expect(existsSync(join(box.store, 's'))).toBe(false);
});

test('sweeps that race 50 writers remove no live output', async () => {
  const box = sandbox();
  const sweeps = box.sh(
    'until [ -e stop ]; do spill sweep --older-than 0s --max-size 0 || exit; echo >> swept; done',
  );
  const sweepCount = () => (existsSync(join(box.cwd, 'swept')) ? statSync(join(box.cwd, 'swept')).size : 0);
  const writers = [];
  for (let index = 0; index < 50; index++) {
    const stream = new PassThrough();
    writers.push({ stream, reply: save(box, stream, { session: `s${index % 7}`, call: `w${index}` }) });
    stream.write(seq(100));
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  const sweptBefore = sweepCount();
  await until(() => sweepCount() >= sweptBefore + 2);

  for (const [index, { stream, reply }] of writers.entries()) {
    const path = join(box.store, `s${index % 7}`, `w${index}.txt`);
    expect(readFileSync(`${path}.part`, 'utf8')).toBe(seq(100));
    stream.end();
    expect(await reply).toMatchObject({ path, notes: [] });
  }
  box.write('stop', '');
  expect((await sweeps).exitCode).toBe(0);
});

test('a run between its final sidecar and its final name is live', async () => {
  const box = sandbox();
  const { path } = await save(box, 'x');
  await box.sh(`mv ${path} ${path}.part`);

  expect(await sweep({ env: box.env, olderThan: 0, maxSize: 0 })).toMatchObject({
    removedOutputs: 0,
    liveOutputs: 1,
  });
});

test('big runs keep the store within SPILL_MAX_STORE; the newest and the live stay', async () => {
  const box = sandbox({ SPILL_MAX_STORE: '1MB' });
  const live = await startLive(box, 'live');

  let newest;
  for (let run = 0; run < 7; run++) newest = savedPath((await box.spill(['--', 'seq', '50000'])).stdout);
  await until(() => bodies(box).length <= 4);

  expect(readFileSync(newest, 'utf8')).toBe(seq(50_000));
  expect(bodies(box)).toContain('live/live.txt.part');
  live.child.stdin.end();
  expect((await live.result).stdout).toContain('end');
});

test("a library user's big store is swept in the background", async () => {
  const box = sandbox();
  for (let index = 0; index < 40; index++) await save(box, 'x', { session: 'idle' });
  age(join(box.store, 'idle'), 8);
  writeFileSync(join(box.store, '.spill-ledger'), `${Date.now() - DAY_S * 1000}\n`);

  await save(box, 'x', { session: 'new', call: 'a' });
  const rightAfter = bodies(box).length;
  await until(() => /\n\d+\n/.test(readFileSync(join(box.store, '.spill-ledger'), 'utf8')));

  expect(rightAfter).toBeGreaterThan(1);
  expect(bodies(box)).toEqual(['new/a.txt']);
});
