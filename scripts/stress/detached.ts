import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bestEffort } from '../../src/errors.js';
import { readSidecar } from '../../src/store/sidecar.js';
import type { World } from './world.js';

const AT_ONCE = 4;
const WAITERS = 3;
const STATUS_LOST = 125;
const TERMINATED = 143;

export async function detachedRuns(world: World, runs: number): Promise<undefined> {
  for (let done = 0; done < runs / 10; done += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, () => detachedRun(world)));
}

/** Whatever ends the run, every waiter returns and all agree. If nothing disturbs it, the output is whole. */
async function detachedRun(world: World): Promise<void> {
  const workload = world.workload(`/bin/sleep ${world.random.pick([0, 0.3, 1, 2])}`);
  const expect = (holds: boolean, what: string) => world.expect(holds, `${what}: ${workload.line}`);
  const started = await world.start(['--detach', '--json', '-c', workload.line]).ended;
  if (started.exitCode !== 0) return expect(false, `--detach failed: ${started.stderr}`);
  const { path } = JSON.parse(started.stdout);
  const waiters = Array.from({ length: WAITERS }, () => world.start(['wait', path]).ended);
  const follower = world.start(['read', '--follow', path]).ended;

  const fate = world.random.pick(['ends', 'ends', 'is stopped', 'loses its owner'] as const);
  await sleep(world.random.below(700));
  if (fate === 'is stopped') {
    const stopped = await world.start(['stop', path]).ended;
    expect(
      stopped.exitCode === 0 && readSidecar(path)?.state !== 'running',
      `stop failed: ${stopped.stderr}`,
    );
  }
  const { state, owner } = readSidecar(path) ?? {};
  if (fate === 'loses its owner' && state === 'running' && owner)
    bestEffort(() => process.kill(owner.pid, 'SIGKILL'));

  const statuses = [...new Set((await Promise.all(waiters)).map(({ exitCode }) => exitCode))];
  const disturbed = { ends: undefined, 'is stopped': TERMINATED, 'loses its owner': STATUS_LOST }[fate];
  const [status] = statuses;
  expect(
    statuses.length === 1 && [workload.exitCode, disturbed].includes(status ?? -1),
    `a run that ${fate} gave ${statuses}`,
  );
  const followed = (await follower).stdout.replace(/^(?:\[spill: .*\n|\d+\t)/gm, '');
  if (status !== workload.exitCode)
    return expect(workload.output.toString().startsWith(followed.trimEnd()), 'followed lines differ');
  expect(followed === workload.output.toString(), 'followed lines differ');
  expect(
    bestEffort(() => readFileSync(path).equals(workload.output)) ?? fate === 'loses its owner',
    'the file differs',
  );
}
