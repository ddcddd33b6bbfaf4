import { generated, MB, writeInput } from './inputs.js';
import { heading, report } from './report.js';
import type { Job, Rig } from './rig.js';

const NODE = 'node -e 0';

export function benchStartUp(rig: Rig, log: Buffer): void {
  heading('Start-up and everyday sizes');
  const small = writeInput(rig.path('small'), log, 4096);
  const jobs = [
    rig.emptyNode,
    rig.spill('--', 'true'),
    rig.spill('--quiet', 'true'),
    rig.spill('--', 'cat', small),
  ] as const;
  const [node, bare, parsed, fitting] = rig.compare([...jobs], 61);
  report('spill -- true', bare, NODE, node, { ratio: 2.2 });
  report('spill --quiet true', parsed, NODE, node);
  report('4 KB, which fits', fitting, NODE, node);

  for (const [name, bytes, ratio] of [
    ['100 KB', 100 * 1024, undefined],
    ['5 MB', 5 * MB, 5],
  ] as const) {
    const file = writeInput(rig.path('input'), log, bytes);
    const [reference, passing, failing] = rig.compare(
      [rig.emptyNode, rig.capture(file), rig.capture(file, 1)],
      15,
    );
    report(name, passing, NODE, reference);
    report(`${name}, failing`, failing, NODE, reference, { ratio });
  }
}

export function benchHistory(rig: Rig, log: Buffer): void {
  heading('History');
  const file = rig.path('input');
  const run = (exitCode: number): Job => ({
    ...rig.spill('-c', `cat ${file}; exit $STATUS`),
    env: { STATUS: String(exitCode) },
  });
  const failingAfter = (earlier: number[]): Job => ({
    ...run(1),
    prepare() {
      rig.remove('store');
      for (const exitCode of earlier) rig.once(run(exitCode));
    },
  });
  for (const [name, bytes, ratio] of [
    ['5 MB', 5 * MB, 1.5],
    ['4 KB, which fits', 4096, 1.1],
  ] as const) {
    writeInput(file, log, bytes);
    const [alone, withHistory] = rig.compare([failingAfter([]), failingAfter([0, 1])], 15);
    report(`failing ${name}, after a pass and a failure`, withHistory, 'with no history', alone, { ratio });
  }

  const diffOf = (bytes: number) => {
    rig.remove('store');
    for (const content of [log, Buffer.concat([generated('build log', 2).subarray(0, 50_000), log])]) {
      writeInput(file, content, bytes);
      rig.once(run(1));
    }
    return rig.compare([rig.spill('diff')], 3)[0];
  };
  report('diff of two 100 MB logs', diffOf(100 * MB), 'two of 10 MB', diffOf(10 * MB), {
    ratio: 12,
    peakMb: 200,
  });
  rig.remove('input', 'store');
}
