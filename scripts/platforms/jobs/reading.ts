import assert from 'node:assert/strict';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Jobs, LONG_LOG, node, until, type Workshop } from './workshop.js';

/** Starts a run called `live`, which prints a long log and fails once the returned function is called. */
async function startWriter(shop: Workshop) {
  const wait = 'setInterval(() => fs.existsSync("go") && process.exit(3), 50)';
  const result = shop.spill(['--session', 's', '--call', 'live', '--', ...node(LONG_LOG + wait)]);
  await until(() => shop.read('store/s/live.txt.part')?.includes('step 5000'));
  return async () => {
    shop.write('go', '');
    return result;
  };
}

export const READING_JOBS: Jobs = {
  async 'every reading command works beside a running writer'(shop) {
    await shop.spill(['--session', 's', '--call', 'before', '--', ...node(LONG_LOG.replace('2500', '0'))]);
    const finish = await startWriter(shop);
    const answers: [string[], RegExp][] = [
      [['read', 'live', '--offset', '2500'], /Error: no db/],
      [['grep', 'no db', 'live'], /2500/],
      [['show', 'live'], /still running/],
      [['list'], /live/],
      [['diff', 'before', 'live'], /Error: no db/],
      [['failures', 'live'], /\S/],
      [['wait', 'live', '--for', 'no db'], /Error: no db/],
    ];
    const complaints = [];
    for (const [args, answer] of answers) {
      const { stdout, stderr } = await shop.spill([...args, '--session', 's']);
      if (!answer.test(stdout)) complaints.push(`${args[0]}: ${stdout}${stderr}`);
    }
    assert.equal((await finish()).status, 3);
    assert.deepEqual(complaints, []);
  },

  async 'a reader that holds a run’s files open as it ends does not cost the log'(shop) {
    const finish = await startWriter(shop);
    const folder = shop.path('store/s');
    const held = readdirSync(folder).map((name) => openSync(join(folder, name), 'r'));
    const { stdout } = await finish();
    for (const fd of held) closeSync(fd);
    const path = /^Full output: (.+)/m.exec(stdout)?.[1];
    assert.ok(path, stdout.slice(0, 300));
    assert.match(readFileSync(path, 'utf8'), /step 5000 is done\n$/);
    assert.match((await shop.spill(['show', 'live', '--session', 's'])).stdout, /exit 3/);
  },

  async 'hints work as printed in the system’s shell'(shop) {
    const { stdout } = await shop.spill(['--dir', shop.path('other store'), '--', ...node(LONG_LOG)]);
    const hints = [...stdout.matchAll(/`(spill .*?)`/g)].map(([, hint]) =>
      (hint as string).replace('PATTERN', 'step'),
    );
    assert.ok(hints.length >= 2, stdout.slice(0, 400));
    for (const hint of hints) {
      const { status, stderr } = await shop.shell(hint);
      assert.equal(status, 0, `${hint}\n${stderr}`);
    }
    for (const pattern of ['step \\d+ is|"%PATH%" & so', 'done$']) {
      // cmd.exe gives this variable to what it starts.
      const page = await shop.spill(['grep', pattern, '--dir', shop.path('other store')], {
        env: { PROMPT: '$P$G' },
      });
      const next = await shop.shell(/^Next page: (.*)/m.exec(page.stdout)?.[1] ?? 'no hint');
      assert.match(next.stdout, /step \d+ is done/, `${page.stdout.slice(-300)}\n${next.stderr}`);
    }
  },

  async 'a detached run can be waited for and stopped'(shop) {
    const script =
      'console.log("ready"); setInterval(() => fs.appendFileSync("beats", "."), 50); setTimeout(process.exit, 60000)';
    assert.equal((await shop.spill(['--detach', '--', ...node(script)])).status, 0);
    assert.equal((await shop.spill(['wait', '--for', 'ready'])).status, 0);
    const { status, stderr } = await shop.spill(['stop']);
    const beats = shop.read('beats');
    assert.equal(status, 0, stderr);
    assert.doesNotMatch((await shop.spill(['show'])).stdout, /still running/);
    assert.equal(shop.read('beats'), beats, 'the program lives on');
  },
};
