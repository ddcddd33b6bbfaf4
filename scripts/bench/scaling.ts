import { createSpillWriter } from '../../src/index.js';
import { generated, KINDS, MB, writeInput } from './inputs.js';
import { heading, LINEAR, report } from './report.js';
import type { Job, Rig, Timing } from './rig.js';

/** Times each job at a usual size and at ten times that. */
export function reportGrowth(measure: (scale: number) => [string, Timing][], usualName: string): void {
  const usual = measure(1);
  for (const [index, [name, timing]] of measure(10).entries()) {
    const reference = (usual[index] as [string, Timing])[1];
    report(name, timing, `${usualName}, ${reference.peakMb?.toFixed(0) ?? '?'} MB`, reference, LINEAR);
  }
}

export function benchKinds(rig: Rig): void {
  heading('Every command on every kind of output, 60 MB against 6 MB');
  for (const kind of KINDS) {
    const content = generated(kind);
    reportGrowth((scale) => {
      const file = writeInput(rig.path('input'), content, scale * 6 * MB);
      const failing = rig.capture(file, 1);
      const jobs: Record<string, Job> = {
        passing: rig.capture(file),
        failing,
        'failing again': { ...failing, prepare: undefined },
        failures: rig.spill('failures'),
        diff: rig.spill('diff'),
        read: rig.spill('read', '--tail', '50'),
        grep: rig.spill('grep', 'cart|7'),
        'grep --group': rig.spill('grep', '--group', 'error|7'),
        'show a file': rig.spill('show', file),
      };
      return Object.entries(jobs).map(([name, job]) => [`${kind}: ${name}`, rig.once(job)]);
    }, '6 MB');
  }
  rig.remove('input', 'store');
}

export async function benchStore(rig: Rig): Promise<void> {
  heading('A store of 10,000 outputs against one of 1,000');
  const storeOf = (scale: number) => rig.path(`store-${scale}`);
  for (const scale of [1, 10]) {
    const writer = createSpillWriter({ dir: storeOf(scale) });
    for (let call = 0; call < scale * 1000; call++) {
      await writer.write({
        runId: `s${call % 20}`,
        toolCallId: `c${call}`,
        extension: 'txt',
        body: 'text\n'.repeat(100),
      });
    }
  }
  reportGrowth((scale) => {
    const env = { SPILL_DIR: storeOf(scale), SPILL_SESSION: 's0' };
    const timed = (args: string[], runs = 5): [string, Timing] => [
      args.join(' '),
      rig.compare([{ ...rig.spill(...args), env }], runs)[0],
    ];
    const repeatable = [
      ['true'],
      ['seq', '9000'],
      ['read'],
      ['read', 'c7'],
      ['list'],
      ['list', '--all'],
      ['sweep'],
    ];
    return [
      ...repeatable.map((args) => timed(args)),
      timed(['clear', 's1'], 1),
      timed(['sweep', '--older-than', '0s'], 1),
    ];
  }, '1,000');
}
