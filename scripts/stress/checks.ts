import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses } from '../../src/capture/process-tree.js';
import { bestEffort } from '../../src/errors.js';
import { readSidecar } from '../../src/store/sidecar.js';
import type { Ended, Workload, World } from './world.js';

const SETTLE_MS = 20_000;

/** `saved` says whether an output too large to pass through must, may or must not have a file. */
export function checkRun(
  world: World,
  workload: Workload,
  ended: Ended,
  saved: 'must' | 'may' | 'must not' = 'must',
): void {
  const fault = (what: string) =>
    `${what}: ${workload.line}\n${ended.stdout.slice(0, 400)}${ended.stderr.slice(0, 400)}`;
  world.expect(ended.exitCode === workload.exitCode, fault(`status ${ended.exitCode ?? ended.signal}`));
  world.expect(ended.stderr === '', fault('stderr is not empty'));
  if (!ended.stdout.startsWith('[spill: ')) {
    world.expect(workload.output.equals(Buffer.from(ended.stdout)), fault('output that fits differs'));
    return;
  }
  world.expect(
    ended.stdout.endsWith(workload.output.subarray(-40).toString()),
    fault('the excerpt lacks the true end'),
  );
  const path = /^Full output: (.*)$/m.exec(ended.stdout)?.[1];
  if (path === undefined) {
    world.expect(saved !== 'must' && ended.stdout.includes('could not be saved'), fault('nothing was saved'));
    return;
  }
  const file = bestEffort(() => readFileSync(path));
  world.expect(saved !== 'must not', fault('a path was printed'));
  world.expect(
    file ? file.equals(workload.output) : saved === 'may',
    fault('the file is missing or differs'),
  );
}

/** Under its final name, a file is whole or its record says why not. An unfinished one is a true prefix. */
export function checkStore(world: World): void {
  for (const name of bestEffort(() => readdirSync(world.store, { recursive: true, encoding: 'utf8' })) ??
    []) {
    if (!/\.txt(?:\.part)?$/.test(name)) continue;
    const path = join(world.store, name);
    const record = readSidecar(path.replace(/\.part$/, ''));
    const expected = world.workloads.get(record?.command ?? '')?.output;
    const body = readFileSync(path);
    const mayBeShort = name.endsWith('.part') || record?.state !== 'exited' || (record.exitCode ?? 0) > 128;
    world.expect(
      expected?.subarray(0, mayBeShort ? body.length : undefined).equals(body) === true,
      `${name} is wrong, or has no record`,
    );
    world.expect(record?.state !== 'running', `${name} still reads as running`);
  }
}

export async function checkNothingLeft(world: World): Promise<void> {
  const ours = () =>
    listProcesses().flatMap(({ pid }) => {
      const read = (file: string) => bestEffort(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
      // spill's helpers have an almost empty environment, and are known by their scripts.
      const isOrphanedHelper =
        /^(?:perl|\/bin\/sh)\0.*(?:sysread SOCKET|kill -s KILL)/s.test(read('cmdline')) &&
        /\) \S 1 /.test(read('stat'));
      return read('environ').includes(world.folder) || isOrphanedHelper
        ? [`${pid} ${read('cmdline').replaceAll('\0', ' ')}`]
        : [];
    });
  for (const deadline = Date.now() + SETTLE_MS; ours().length > 0 && Date.now() < deadline; )
    await sleep(100);
  world.expect(ours().length === 0, `processes are left: ${ours().join('; ')}`);
  const fifos = readdirSync(world.tmp).filter((name) => name.startsWith('spill-pipe'));
  world.expect(fifos.length === 0, `FIFOs are left: ${fifos.join(' ')}`);
}
