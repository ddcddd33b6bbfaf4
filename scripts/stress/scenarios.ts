import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { bestEffort } from '../../src/errors.js';
import { checkRun } from './checks.js';
import { detachedRuns } from './detached.js';
import type { Launch, World } from './world.js';

/** Runs about `runs` commands. Returns the reason if this machine cannot stage it. */
export type Scenario = (world: World, runs: number) => Promise<string | undefined>;

const NOBODY = 65534;
const LARGE_PAYLOAD = 5;
const times = <T>(count: number, task: () => Promise<T>) =>
  Promise.all(Array.from({ length: Math.ceil(count) }, task));
const pause = (world: World) => `/bin/sleep 0.${world.random.below(4)}`;

async function runChecked(
  world: World,
  launch: Launch,
  saved?: 'may' | 'must not',
  workload = world.workload(pause(world)),
) {
  checkRun(world, workload, await world.start(['-c', workload.line], launch).ended, saved);
}

/** Repeats a chore until the work is done. */
async function meanwhile(work: Promise<unknown>, chore: () => Promise<void>): Promise<undefined> {
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  while (!isDone) await chore();
  await done;
}

/** Runs spill where `folder` is a fresh tmpfs. */
function onTmpfs(folder: string, options: string): string[] | undefined {
  mkdirSync(folder, { recursive: true });
  const through = [
    'unshare',
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    `mount -t tmpfs -o ${options} none ${folder} && exec "$@"`,
    'sh',
  ];
  return spawnSync(through[0] as string, [...through.slice(1), 'true']).status === 0 ? through : undefined;
}

export const SCENARIOS: Record<string, Scenario> = {
  'concurrent runs while sweeps go on': (world, runs) =>
    meanwhile(
      times(runs, () => runChecked(world, { env: { SPILL_SESSION: `s${world.random.below(4)}` } }, 'may')),
      async () => {
        const sweep = await world.start([
          'sweep',
          ...world.random.pick([
            ['--older-than', '0s'],
            ['--max-size', '20MB'],
          ]),
        ]).ended;
        world.expect(sweep.exitCode === 0, `sweep failed: ${sweep.stderr}`);
      },
    ),

  'concurrent runs that must all be kept': async (world, runs) =>
    void (await times(runs / 4, () => runChecked(world, {}))),

  async 'SIGKILL, SIGTERM and SIGINT at random moments'(world, runs) {
    const signalOne = async () => {
      const workload = world.workload(pause(world));
      const signal = world.random.pick(['SIGKILL', 'SIGTERM', 'SIGINT'] as const);
      const { child, ended } = world.start(['-c', workload.line]);
      await sleep(world.random.below(world.random.pick([150, 700])));
      child.kill(signal);
      const result = await ended;
      // Otherwise the signal came too late, and the run must be whole.
      if (result.signal !== signal && result.exitCode !== 128 + constants.signals[signal])
        checkRun(world, workload, result);
    };
    for (let done = 0; done < runs / 2; done += 4) await times(4, signalOne);
    return undefined;
  },

  'detached runs with waiters, some stopped or killed at random moments': detachedRuns,

  async 'a disk that fills mid-run'(world, runs) {
    const disk = world.path('disk');
    const through = onTmpfs(disk, 'size=12m');
    if (!through) return 'it needs a mount namespace';
    const launch = { through, env: { SPILL_DIR: `${disk}/store`, SPILL_MAX_STORE: '1GB' } };
    const fill = `/bin/cat /dev/zero > ${disk}/filler 2>/dev/null`;
    await times(runs / 20, () => runChecked(world, launch, 'must not', world.workload(fill, LARGE_PAYLOAD)));
    return undefined;
  },

  async 'a store deleted mid-run'(world, runs) {
    // One run at a time in each store, so that a file which has been reported must exist.
    await times(runs / 20, async () => {
      const store = world.path(`deleted-${world.random.below(1e9)}`);
      await runChecked(
        world,
        { env: { SPILL_DIR: store } },
        undefined,
        world.workload(`/bin/rm -rf ${store} 2>/dev/null`, LARGE_PAYLOAD),
      );
    });
    return meanwhile(
      times(runs / 10, () => runChecked(world, { env: { SPILL_DIR: world.path('doomed') } }, 'may')),
      async () => {
        bestEffort(() => rmSync(world.path('doomed'), { recursive: true, force: true }));
        await sleep(world.random.below(200));
      },
    );
  },

  async 'a non-root user'(world, runs) {
    const uid = process.getuid?.() === 0 ? NOBODY : undefined;
    await times(runs / 20, () => runChecked(world, { uid, env: { SPILL_DIR: '' } }));
    return undefined;
  },

  async 'a read-only temporary folder'(world, runs) {
    const TMPDIR = world.path('read-only');
    const through = onTmpfs(TMPDIR, 'ro');
    if (!through) return 'it needs a mount namespace';
    await times(runs / 40, () => runChecked(world, { through, env: { TMPDIR } }));
    await times(runs / 40, () => runChecked(world, { through, env: { TMPDIR, SPILL_DIR: '' } }, 'must not'));
    return undefined;
  },

  async 'no mkfifo or no perl on the PATH'(world, runs) {
    for (const tools of [[], ['mkfifo'], ['perl']]) {
      const PATH = world.path(`path-${tools}`);
      mkdirSync(PATH);
      for (const tool of tools) symlinkSync(`/usr/bin/${tool}`, `${PATH}/${tool}`);
      await times(runs / 40, () => runChecked(world, { env: { PATH } }));
    }
    return undefined;
  },
};
