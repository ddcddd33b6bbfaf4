import { pathToFileURL } from 'node:url';
import { packageFile } from '../../src/package-files.js';
import { MB, writeInput } from './inputs.js';
import { heading, LINEAR, report } from './report.js';
import type { Rig, Timing } from './rig.js';

export async function median(runs: number, call: (turn: number) => Promise<unknown>): Promise<Timing> {
  const times: number[] = [];
  for (let turn = 0; turn < runs; turn++) {
    const startedAt = performance.now();
    await call(turn);
    times.push(performance.now() - startedAt);
  }
  return { ms: times.sort((a, b) => a - b)[runs >> 1] as number };
}

export function importLibrary(): Promise<typeof import('../../src/index.js')> {
  return import(pathToFileURL(packageFile('dist/index.js')).href);
}

export async function benchLibrary(rig: Rig, log: Buffer): Promise<void> {
  heading('The library');
  const spill = await importLibrary();
  const options = { env: rig.env, cwd: rig.folder };
  // Larger inputs repeat the same 5 MB, so that their times differ by size alone.
  const text = (bytes: number) => ''.padEnd(bytes, log.toString('utf8', 0, 5 * MB));

  const small = text(4096);
  report(
    'excerpt, 4 KB that fits',
    await median(501, () => spill.excerpt(small, options)),
    '1 ms',
    { ms: 1 },
    { ratio: 1 },
  );

  const large = text(5 * MB);
  const [node, cli] = rig.compare(
    [rig.emptyNode, rig.capture(writeInput(rig.path('input'), Buffer.from(large), 5 * MB), 1)],
    11,
  );
  const inProcess = await median(11, () => spill.excerpt(large, { ...options, exitCode: 1 }));
  report(
    'excerpt, 5 MB, failing',
    inProcess,
    'the CLI less node -e 0',
    { ms: cli.ms - node.ms },
    { ratio: 1 },
  );
  report('run true', await median(21, () => spill.run(['true'], options)), 'node -e 0', node);

  const writer = spill.createSpillWriter(options);
  const timeCalls = async (bytes: number) => {
    const body = text(bytes);
    const file = writeInput(rig.path('input'), Buffer.from(body), bytes);
    const calls: Record<string, (turn: number) => Promise<unknown>> = {
      write: (turn) => writer.write({ runId: 'run', toolCallId: `${bytes}-${turn}`, extension: 'txt', body }),
      excerpt: () => spill.excerpt(body, options),
      run: () => spill.run(['sh', '-c', `cat ${file}; exit 1`], options),
      read: () => spill.read(undefined, { ...options, tail: 50 }),
      grep: () => spill.grep('error', undefined, options),
      show: () => spill.show(undefined, options),
      failures: () => spill.failures(undefined, options),
      diff: () => spill.diff(undefined, undefined, options),
      list: () => spill.list(options),
    };
    const timings = new Map<string, Timing>();
    for (const [name, call] of Object.entries(calls)) timings.set(name, await median(3, call));
    return timings;
  };
  const usual = await timeCalls(5 * MB);
  for (const [name, timing] of await timeCalls(50 * MB))
    report(`${name}, 50 MB`, timing, '5 MB', usual.get(name) as Timing, LINEAR);
  rig.remove('input', 'store');
}
