import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MB, writeInput } from './inputs.js';
import { heading } from './report.js';
import type { Rig } from './rig.js';

const RUNS = 5;
const FLOOR_MS = 100;
const FLOOR_PERCENT = 1;
/** Long enough for a waiter to have started and read the output so far. */
const SETTLE_MS = 1000;
const IDLE_MS = 5000;

export async function benchWaiting(rig: Rig, log: Buffer): Promise<void> {
  heading('Waiting for a detached run: from the event to the exit of `spill wait`');
  rig.once({ argv: ['mkfifo', 'go'] });
  for (const [size, bytes] of [
    ['10 KB', 10 * 1024],
    ['5 MB', 5 * MB],
  ] as const) {
    const before = `cat ${writeInput(rig.path('input'), log, bytes)}; echo; read go < go`;
    const match = await medianLatency(rig, `${before}; echo NOW READY; exec sleep 60`, [
      '--for',
      'NOW READY',
    ]);
    verdict(`a matching line, after ${size}`, match, FLOOR_MS, 'ms');
    verdict(`the command's end, after ${size}`, await medianLatency(rig, before, []), FLOOR_MS, 'ms');
  }
  if (process.platform === 'linux')
    verdict('CPU while idle', await idlePercent(rig), FLOOR_PERCENT, '% of a core');
  // The last owner tidies the store just after its run has ended.
  await sleep(SETTLE_MS);
  rig.remove('go', 'input', 'store');
}

async function startWaiter(rig: Rig, line: string, waitArgs: string[]) {
  // A line of its own, so that no run has a history.
  rig.once(rig.spill('--detach', '-c', `${line} # ${performance.now()}`));
  const [program, ...args] = rig.spill('wait', ...waitArgs).argv;
  const waiter = spawn(program as string, args, { cwd: rig.folder, env: rig.env, stdio: 'ignore' });
  const exited = once(waiter, 'exit');
  await sleep(SETTLE_MS);
  return { pid: waiter.pid, exited };
}

async function medianLatency(rig: Rig, line: string, waitArgs: string[]): Promise<number> {
  const latencies: number[] = [];
  while (latencies.length < RUNS) {
    const { exited } = await startWaiter(rig, line, waitArgs);
    const startedAt = performance.now();
    writeFileSync(rig.path('go'), '\n');
    const [status] = await exited;
    latencies.push(performance.now() - startedAt);
    rig.once(rig.spill('stop'));
    if (status !== 0) throw new Error(`spill wait ${waitArgs.join(' ')} ended with ${status}`);
  }
  return latencies.sort((a, b) => a - b)[RUNS >> 1] as number;
}

async function idlePercent(rig: Rig): Promise<number> {
  const { pid, exited } = await startWaiter(rig, 'echo starting; exec sleep 60', ['--for', 'READY']);
  const cpuMs = () =>
    readdirSync(`/proc/${pid}/task`)
      .map(
        (thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6,
      )
      .reduce((sum, ms) => sum + ms);
  const beforeMs = cpuMs();
  await sleep(IDLE_MS);
  const percent = ((cpuMs() - beforeMs) / IDLE_MS) * 100;
  rig.once(rig.spill('stop'));
  await exited;
  return percent;
}

function verdict(name: string, value: number, floor: number, unit: string): void {
  const figure = `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
  console.log(
    `  ${name.padEnd(44)} ${figure.padEnd(18)} floor ${floor} ${unit}: ${value < floor ? 'holds' : 'MISSED'}`,
  );
}
