import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { times, word } from '../support/replay.js';
import { PROJECT, sandbox } from '../support/sandbox.js';

const SECRET = 'hunter2-8f3k-x';
const BLOCK_LINES = 100_000;
const BLOCK = times(
  BLOCK_LINES,
  (n) => `\x1b[32mok\x1b[0m compiling ${word(n)}.c ${'-O2 '.repeat(20)}\n`,
).join('');
const blocks = (count) => `cat ${'block '.repeat(count)}`;
/** About 300 MB. The rare line is among the shapes that are counted, and the rest is in the second thread's half. */
const FLOOD = [
  blocks(2),
  'echo the disk is nearly full; echo Error: no database',
  blocks(20),
  'head -c 2000000 /dev/zero | tr "\\0" x; echo " database"',
  'echo Error: no database; echo "Segmentation fault in $DEPLOY_TOKEN"',
  blocks(6),
  'exit 1',
].join('; ');

/** What stands in for the thread's program. Each notes the job that it was given. */
const NOTE_JOB =
  "require('fs').appendFileSync(__dirname + '/jobs', require('worker_threads').workerData.name + '\\n');";
const PROGRAMS = {
  works: `${NOTE_JOB} require('./real-thread.cjs');`,
  dies: `${NOTE_JOB} throw new Error('out of memory');`,
};

test.skipIf(availableParallelism() < 2 || process.platform === 'win32')(
  'a huge output gets the same answers whether the second thread works, dies or is missing',
  () => {
    const box = sandbox({ DEPLOY_TOKEN: SECRET });
    box.write('block', BLOCK);
    for (const folder of ['bin', 'dist']) cpSync(folder, join(box.top, 'spill', folder), { recursive: true });
    symlinkSync(join(PROJECT, 'node_modules'), join(box.top, 'spill/node_modules'));
    const inDist = (name) => join(box.top, 'spill/dist', name);
    renameSync(inDist('second-thread.cjs'), inDist('real-thread.cjs'));
    const spill = (...args) =>
      spawnSync(process.execPath, [inDist('../bin/spill.js'), ...args], {
        ...box,
        encoding: 'utf8',
      }).stdout.replace(/ after \S+s| \d+s ago| just now/g, '');

    function answersWith(program) {
      for (const path of [box.store, inDist('jobs')]) rmSync(path, { recursive: true, force: true });
      if (program) writeFileSync(inDist('second-thread.cjs'), program);
      const answers = {
        excerpt: spill('--session', 'shop', '--call', 'k3f9a2', '-c', FLOOD),
        lines: spill('grep', 'data.ase|Segm', 'shop/k3f9a2'),
        count: spill('grep', '-c', '^ok', 'shop/k3f9a2'),
        limited: spill('grep', '-c', '-m', '2500000', '^ok', 'shop/k3f9a2'),
        secret: spill('grep', '-c', 'hunter.', 'shop/k3f9a2'),
      };
      const jobs = existsSync(inDist('jobs')) ? readFileSync(inDist('jobs'), 'utf8').trim().split('\n') : [];
      return { answers, jobs };
    }
    const [missing, works, dies] = [undefined, PROGRAMS.works, PROGRAMS.dies].map(answersWith);

    // Shapes go to a thread only if the output comes quickly, which a busy machine may prevent.
    for (const { jobs } of [works, dies])
      expect(jobs).toEqual(expect.arrayContaining(['find alarms', 'grep']));
    expect(works.answers).toEqual(missing.answers);
    expect(dies.answers).toEqual(missing.answers);
    const { excerpt, lines, ...counts } = works.answers;
    for (const text of ['nearly full', 'Error: no database', 'Segmentation fault in [masked'])
      expect(excerpt).toContain(text);
    expect(lines.match(/^\d+(?=:)/gm)).toEqual(['200002', '2200003', '2200004', '2200005']);
    expect(counts).toEqual({ count: `${28 * BLOCK_LINES}\n`, limited: '2500000\n', secret: '0\n' });
  },
  120_000,
);
