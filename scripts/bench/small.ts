import { generated, MB, writeInput } from './inputs.js';
import { FLAT, heading, LINEAR, report } from './report.js';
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
  report('spill -- true', bare, NODE, node, { ratio: 1.7, goal: 1.5 });
  report('spill --quiet true', parsed, NODE, node);
  report('4 KB, which fits', fitting, NODE, node);

  for (const [name, bytes, ratio, goal] of [
    ['200 KB', 200 * 1024, 3.5, 2.5],
    ['5 MB', 5 * MB, 6, 4],
  ] as const) {
    const file = writeInput(rig.path('input'), log, bytes);
    const [reference, passing, failing] = rig.compare(
      [rig.emptyNode, rig.capture(file), rig.capture(file, 1)],
      15,
    );
    report(name, passing, NODE, reference);
    report(`${name}, failing`, failing, NODE, reference, { ratio, goal, ...FLAT });
  }
  const [reference, slow] = rig.compare([rig.emptyNode, slowFailure(rig, log)], 5);
  report('5 MB over 3 s, failing: exit to exit', slow, NODE, reference, { ratio: 2, goal: 1, ...FLAT });
}

/** Prints a piece every 50 ms, and is timed from the moment that it ends. */
function slowFailure(rig: Rig, log: Buffer): Job {
  const pieces = 60;
  const file = writeInput(rig.path('input'), log, 5 * MB);
  const printPiece = `dd if=${file} bs=${Math.ceil((5 * MB) / pieces)} skip=$piece count=1 2>/dev/null`;
  const clockFile = rig.path('clock');
  const line = `for piece in $(seq 0 ${pieces - 1}); do sleep 0.05; ${printPiece}; done; date +%s%N > ${clockFile}; exit 1`;
  return { ...rig.spill('--', 'sh', '-c', line), prepare: () => rig.removeOutputs(), clockFile };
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
      rig.removeOutputs();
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
    return rig.once(rig.spill('diff'));
  };
  report('diff of two 100 MB logs', diffOf(100 * MB), 'two of 10 MB', diffOf(10 * MB), LINEAR);
  rig.remove('input', 'store');
}
