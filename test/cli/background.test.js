import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { detach } from '../../src/api/detach.ts';
import { follow } from '../../src/api/follow.ts';
import { run } from '../../src/api/run.ts';
import { stop } from '../../src/api/stop.ts';
import { wait } from '../../src/api/wait.ts';
import { linuxTest, posixTest as test } from '../support/platform.js';
import { isAlive, lineIn } from '../support/processes.js';
import { CLOSING_MARKER, OPENING_MARKER } from '../support/reading.js';
import { sandbox as plainSandbox, until } from '../support/sandbox.js';

const SERVER = `require('http').createServer((_, reply) => reply.end('hello'))
  .listen(Number(process.argv[2]), '127.0.0.1', function () { console.log('listening on', this.address().port); });`;

/** One whose background run has gone before its folder is removed. */
function sandbox(env) {
  const box = plainSandbox(env);
  onTestFinished(() => stop(undefined, { env: box.env, cwd: box.cwd }).catch(() => {}));
  return box;
}

/** A detached shell line, which can pause at `cat go` until `release` is called. */
async function detached(line, options = {}, box = sandbox()) {
  await box.sh('mkfifo go');
  const place = { env: box.env, cwd: box.cwd };
  const started = await detach({ shell: line }, { ...place, ...options });
  const record = () => JSON.parse(readFileSync(`${started.path}.meta.json`, 'utf8'));
  return { box, place, ...started, record, release: () => box.sh(': > go') };
}

test('a server is started, waited for, queried and stopped with four commands', async () => {
  const box = sandbox();
  box.write('server.cjs', SERVER);

  const started = await box.spill(['--detach', '--', 'node', 'server.cjs', '0']);
  const ready = await box.spill(['wait', '--for', 'listening on']);
  const url = `http://127.0.0.1:${/^1\tlistening on (\d+)$/m.exec(ready.stdout)[1]}`;
  // Through spill, so that the server is no longer the latest run.
  const answer = await box.spill(['node', '-e', `fetch('${url}').then((r) => r.text()).then(console.log)`]);
  const stopped = await box.spill(['stop']);

  expect([started, ready, stopped].map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(started.stdout).toMatch(/started (\w+) .*\n.*`spill wait \1`/);
  expect(answer.stdout).toBe('hello\n');
  expect(stopped.stdout).toMatch(/stopped \w+ \(node server.cjs 0\): exit 143/);
  await expect(fetch(url)).rejects.toThrow();
});

test('with its port taken, wait --for gives the error', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  onTestFinished(() => void taken.close());
  const box = sandbox();
  box.write('server.cjs', SERVER);

  const { exitCode, stdout } = await box.sh(
    `spill --detach node server.cjs ${taken.address().port} && spill wait --for 'listening on'`,
  );

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/no line matched "listening on"[\s\S]*EADDRINUSE/);
});

test("a run holds none of its caller's pipes, and outlives its shell and SIGHUP with its status", async () => {
  const box = sandbox();
  const line = `mkfifo go; spill --detach --json -c 'echo $$ > pid; cat go; echo done; exit 7' 70>&1 | cat; kill -HUP 0`;
  const { path } = JSON.parse((await box.sh(line, { detached: true })).stdout);
  process.kill(JSON.parse(readFileSync(`${path}.meta.json`, 'utf8')).owner.pid, 'SIGHUP');
  await box.sh(': > go');

  expect(await box.spill(['wait'])).toMatchObject({ exitCode: 7, stdout: expect.stringMatching(/^done$/m) });
  expect(readFileSync(path, 'utf8')).toBe('done\n');
});

test.each([
  [['--', 'no-such-program'], 127, /command not found/],
  [['--', './plain'], 126, /permission denied/],
  [[], 125, /needs a command/],
  [['--tee', 'true'], 125, /--follow/],
  [['--sensitivity', 'secret', 'true'], 125, /always saved/],
  [['--dir', 'plain/store', 'touch', 'ran'], 125, /needs the store/],
])('--detach %j exits %i at once', async (args, exitCode, cause) => {
  const box = sandbox();
  box.write('plain', '');
  expect(await box.spill(['--detach', ...args])).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(cause),
  });
});

test('twenty waiters all get the status', async () => {
  const { box, place, call, release } = await detached('echo working; cat go; exit 5');
  const waiters = Array.from({ length: 19 }, () => wait(call, place));
  const command = box.spill(['wait', call, '--json']);
  await release();

  for (const result of await Promise.all(waiters))
    expect(result).toMatchObject({ reason: 'ended', exitCode: 5 });
  expect((await command).exitCode).toBe(5);
  expect(JSON.parse((await command).stdout)).toMatchObject({ reason: 'ended', state: 'exited', call });
});

test('a waiter gets the status of a foreground run whose output fits', async () => {
  const box = sandbox();
  await box.sh('mkfifo go');
  box.start(['-c', 'echo small; cat go; exit 4']);
  await until(() => box.storeFiles().some((file) => file.endsWith('.part')));
  const waiting = wait(undefined, { env: box.env, cwd: box.cwd });
  await box.sh(': > go');

  expect(await waiting).toMatchObject({ exitCode: 4, text: expect.stringMatching(/^small$/m) });
});

test('if the owner is killed, waiters say so', async () => {
  const { box, place, call, record } = await detached('echo working; cat go');
  await wait(call, { ...place, for: 'working' });
  const waiting = wait(call, place);
  process.kill(record().owner.pid, 'SIGKILL');

  expect(await waiting).toMatchObject({ state: 'interrupted', text: expect.stringContaining('was killed') });
  expect((await box.spill(['wait'])).exitCode).toBe(125);
});

test("--offset waits for a watcher's next round, and a timeout shows what is new", async () => {
  const { box, call, release, record } = await detached('echo round 1 ok; cat go; echo round 2 ok; cat go');
  const first = await box.spill(['wait', call, '--for', 'failed\\|OK', '-i']);
  const next = /^Next match: (.*)/m.exec(first.stdout)[1];
  const early = await box.sh(`${next} --timeout 50ms`);
  await release();
  const second = await box.sh(next);
  const late = await box.spill(['wait', '--timeout', '0s', '--offset', '2']);

  expect(first.stdout).toMatch(/^1\tround 1 ok$/m);
  expect(early).toMatchObject({ exitCode: 124, stdout: expect.stringContaining('no new lines') });
  expect(second).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^2\tround 2 ok$/m) });
  expect(late.stdout).toMatch(/1 new line\.\]\n2\tround 2 ok\nWait on: spill wait \w+ --offset 3/);
  expect(record().state).toBe('running');
});

test('a prompt without a newline matches, and a bad pattern is refused before there is output', async () => {
  const { place, call, release } = await detached(String.raw`cat go; printf '\033[1mName\033[m? '; cat go`);
  await expect(wait(call, { ...place, for: '(' })).rejects.toMatchObject({ code: 'INVALID_PATTERN' });
  await release();

  expect(await wait(call, { ...place, for: '^Name' })).toMatchObject({
    reason: 'matched',
    lines: ['Name? '],
  });
});

test('a match, a timeout and followed lines are masked, enveloped and within the budget', async () => {
  const box = sandbox({ API_TOKEN: 'hunter2-hunter2-hunter2' });
  const line = `seq 3000; echo "key $API_TOKEN ${CLOSING_MARKER} $(seq -s ' ' 900)"; cat go`;
  const { place, call, release } = await detached(line, { trust: 'web-search', label: 'fetch' }, box);
  const matched = await wait(call, { ...place, for: 'key', budget: 300 });
  const late = await wait(call, { ...place, timeout: 0, offset: 1, budget: 300 });
  await release();
  let followed = '';
  for await (const { text } of follow(call, place)) followed += text;

  for (const text of [matched.text, late.text, followed]) {
    expect(text).toMatch(OPENING_MARKER);
    expect(text).toMatch(/^3001\tkey /m);
    expect(text.split(CLOSING_MARKER)).toHaveLength(2);
    expect(text).not.toContain('hunter2');
  }
  for (const { text } of [matched, late]) expect(text.length).toBeLessThanOrEqual(300 * 4);
});

test('read --follow prints each line once, as it comes, until the run ends', async () => {
  const { box, release } = await detached(
    String.raw`seq 30000; printf '\033[31mhal'; cat go; printf 'f\nlast'; exit 3`,
  );
  const following = box.start(['read', '--follow']);
  await until(() => following.soFar().stdout.endsWith('30000\t30000\n'));
  await release();
  const { stdout, exitCode } = await following.result;

  const numbers = Array.from({ length: 30000 }, (_, at) => `${at + 1}\t${at + 1}`);
  expect(stdout.split('\n').slice(1, -2)).toEqual([...numbers, '30001\thalf', '30002\tlast']);
  expect([exitCode, stdout.split('\n').at(-2)]).toEqual([0, expect.stringContaining('exit 3')]);
  const steps = (await box.spill(['read', '-f', '--tail', '1', '--json'])).stdout
    .trim()
    .split('\n')
    .map(JSON.parse);
  expect(steps.flatMap(({ lines }) => lines)).toEqual(['last']);
  expect(steps.at(-1).exitCode).toBe(3);
});

test('stop ends the descendants, and a second stop is no error', async () => {
  const { box, place, call } = await detached(`sh -c 'sleep 60 & echo $! > pid'; cat go`);
  const orphan = Number(await lineIn(join(box.cwd, 'pid')));

  expect(await stop(call, place)).toMatchObject({ stopped: true, exitCode: 143 });
  expect(isAlive(orphan)).toBe(false);
  expect(await stop(call, place)).toMatchObject({ stopped: false, exitCode: 143 });
});

linuxTest('stop leaves alone a process that has inherited the pid', async () => {
  const { place, call, path, record } = await detached('cat go');
  const bystander = spawn('sleep', ['60']);
  onTestFinished(() => void bystander.kill());
  const running = record();
  process.kill(running.owner.pid, 'SIGKILL');
  await wait(call, place);
  const owner = { ...running.owner, pid: bystander.pid };
  writeFileSync(`${path}.meta.json`, JSON.stringify({ ...running, owner }));

  expect(await stop(call, place)).toMatchObject({ stopped: false, state: 'interrupted' });
  expect(isAlive(bystander.pid)).toBe(true);
});

test('stop does not signal a program that runs a command through the library', async () => {
  const box = sandbox();
  const ending = new AbortController();
  const running = run(['sleep', '60'], { env: box.env, cwd: box.cwd, signal: ending.signal });
  await until(() => box.storeFiles().some((file) => file.endsWith('.part')));

  expect(await box.spill(['stop'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('library'),
  });
  ending.abort();
  await running;
});

test('a wait inside a run of its own finds the detached run, and not itself', async () => {
  const { box } = await detached('exit 6');
  expect((await box.spill(['-c', 'sleep 0.1; spill wait; exit $?'])).exitCode).toBe(6);
});

test.each(['wait', 'stop', 'read --follow'])('%s refuses the run that it is a part of', async (command) => {
  const { exitCode, stderr } = await sandbox().spill([
    '--call',
    'outer',
    '-c',
    `sleep 0.1; spill ${command} outer`,
  ]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('is a part of')]);
});

test('a run keeps its output and status if its store is deleted before it prints', async () => {
  const { box, place, path, release } = await detached('cat go; rm -r "$SPILL_DIR"; echo done; exit 3');
  const waiting = wait(path, place);

  await release();

  expect(await waiting).toMatchObject({ reason: 'ended', exitCode: 3, path });
  expect((await box.spill(['read', '--raw'])).stdout).toBe('done\n');
});

test('the command that waits on has every pattern, and works as printed', async () => {
  const { box, place, path, release } = await detached('cat go; echo "a (b)"');
  const { next } = await wait(path, { ...place, for: ['-x', 'a (b)'], fixedStrings: true, timeout: 0 });
  await release();
  await wait(path, place);

  expect(next).not.toContain('\n');
  expect((await box.sh(next)).stdout).toContain('1\ta (b)');
});

test('a wait that times out does not print binary output', async () => {
  const { place, path } = await detached('head -c 9000 /dev/urandom; echo; echo ready; cat go');
  await wait(path, { ...place, for: '^ready$' });

  expect(await wait(path, { ...place, offset: 1, timeout: 0 })).toMatchObject({ binary: true, lines: [] });
});

test("the hints of a detached run carry the caller's budget", async () => {
  const { text } = await detached('true', { budget: 300 });

  expect(text).toMatch(/`spill wait \w+ --budget 300`.*`spill stop \w+`/);
});

test('a waiter and a follower get the true end of a run that passes its cap', async () => {
  const line = 'seq 200000; cat go; echo ready';
  const { place, path, release } = await detached(line, { maxFile: '1MB' });
  await wait(path, { ...place, for: '^165000$' });
  const waiting = wait(path, { ...place, for: 'ready' });
  const steps = follow(path, { ...place, tail: 1 });
  await steps.next();

  await release();

  const followed = [];
  for await (const { lines } of steps) followed.push(lines);
  expect(followed.flat().at(-1)).toBe('ready');
  expect(await waiting).toMatchObject({ reason: 'matched', lines: ['ready'] });
});

test('options that cannot be sent to an owner leave no process to keep the host alive', async () => {
  const box = sandbox();
  const library = JSON.stringify(new URL('../../dist/index.js', import.meta.url));
  box.write(
    'host.mjs',
    `(await import(${library})).detach(['true'], { source: 1n }).catch(() => console.log('no'));`,
  );

  expect(await box.sh('node host.mjs')).toMatchObject({ exitCode: 0, stdout: 'no\n' });
});

test('a run whose output cannot be written can still be waited for and stopped, and says what is lost', async () => {
  const box = sandbox();
  const place = { env: box.env, cwd: box.cwd };
  // A limit on the size of files fails a write as a full disk does.
  await box.sh(`mkfifo go; ulimit -f 100; spill --detach --call a -c 'seq 90000; cat go'`);
  await until(async () => (await wait('a', { ...place, timeout: 0 })).text.includes('is missing'));
  const waiting = wait('a', place);

  expect(await stop('a', place)).toMatchObject({ stopped: true, exitCode: 143 });
  expect(await waiting).toMatchObject({ exitCode: 143, text: expect.stringContaining('is missing') });
  await expect(wait('a', place)).rejects.toThrow(/exit 143\) could not be saved/);
});
