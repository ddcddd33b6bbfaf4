import { mkdirSync, writeFileSync } from 'node:fs';
import { generated, MB } from './inputs.js';
import { importLibrary, median } from './library.js';
import { heading, LINEAR, report } from './report.js';
import type { Job, Rig, Timing } from './rig.js';
import { reportGrowth } from './scaling.js';

interface Tool {
  usualFailures: number;
  opening?: string;
  failure(at: number): string;
  totals(count: number): string;
}

const TOOLS: Record<string, Tool> = {
  eslint: {
    usualFailures: 2000,
    failure: (at) =>
      `${at % 20 ? '' : `\n/src/part${at}.js\n`}  ${(at % 20) + 1}:3  error  'v${at}' is never used  no-unused-vars`,
    totals: (count) => `\n✖ ${count} problems (${count} errors, 0 warnings)`,
  },
  tsc: {
    usualFailures: 2000,
    failure: (at) => `src/part${at >> 4}.ts(${at + 1},7): error TS2304: Cannot find name 'v${at}'.`,
    totals: (count) => `\nFound ${count} errors.`,
  },
  jest: {
    usualFailures: 300,
    opening: 'FAIL src/cart.test.js\n',
    failure: (at) =>
      `  ● cart › case ${at}\n\n    expect(received).toBe(expected)\n\n    Expected: ${at}\n    Received: 0\n\n      at Object.<anonymous> (src/cart.test.js:${at + 1}:20)\n`,
    totals: (count) => `Test Suites: 1 failed, 1 total\nTests:       ${count} failed, ${count} total`,
  },
  pytest: {
    usualFailures: 300,
    opening: '========== FAILURES ==========\n',
    failure: (at) =>
      `__________ test_${at} __________\n\n>       assert total() == ${at}\nE       assert 0 == ${at}\n\ntests/test_cart.py:${at + 1}: AssertionError`,
    totals: (count) => `========== ${count} failed in 0.52s ==========`,
  },
  'go test': {
    usualFailures: 300,
    failure: (at) =>
      `=== RUN   TestCase${at}\n    cart_test.go:${at + 1}: got 0, want ${at}\n--- FAIL: TestCase${at} (0.00s)`,
    totals: () => 'FAIL\nexit status 1\nFAIL\tshop/cart\t0.012s',
  },
};

function reportOf({ usualFailures, opening = '', failure, totals }: Tool, scale: number): string {
  const count = usualFailures * scale;
  return `${opening}${Array.from({ length: count }, (_, at) => failure(at)).join('\n')}\n${totals(count)}\n`;
}

export async function benchReports(rig: Rig): Promise<void> {
  heading("Tools' reports, with ten times the usual failures");
  const spill = await importLibrary();
  const file = rig.path('input');
  for (const [name, tool] of Object.entries(TOOLS)) {
    const usual = `${tool.usualFailures.toLocaleString('en')} failures`;
    const run = rig.capture(file, 1);
    const jobs: Record<string, Job> = {
      run,
      'run with history': { ...run, prepare: undefined },
      failures: rig.spill('failures'),
      diff: rig.spill('diff'),
    };
    let timings: Timing[] = [];
    reportGrowth((scale) => {
      writeFileSync(file, reportOf(tool, scale));
      timings = rig.compare(Object.values(jobs), 3);
      return Object.keys(jobs).map((job, at) => [`${name}: ${job}`, timings[at] as Timing]);
    }, usual);
    report(`${name}: history`, timings[1] as Timing, 'the same without', timings[0] as Timing, {
      ratio: 1.5,
    });

    const inLibrary = (scale: number) => {
      const text = reportOf(tool, scale);
      return median(3, async () => {
        const { failureCount } = await spill.excerpt(text, { env: rig.env, cwd: rig.folder, exitCode: 1 });
        if (failureCount !== tool.usualFailures * scale)
          throw new Error(`${name} gave ${failureCount} failures`);
      });
    };
    const large = await inLibrary(10);
    report(`${name}: the library's excerpt`, large, usual, await inLibrary(1), LINEAR);
  }
  rig.remove('input', 'store');
}

export function benchJobs(rig: Rig): void {
  heading("A CI run's logs, 30 jobs of 4 MB against 3");
  const step = generated('build log').toString('utf8', 0, 3 * MB);
  const logOf = (hasFailed: boolean) =>
    [
      "Current runner version: '2.321.0'\n##[group]Run npm test\n##[endgroup]",
      step,
      hasFailed ? `${reportOf(TOOLS.jest as Tool, 1)}##[error]Process completed with exit code 1.` : '',
      'Post job cleanup.\nCleaning up orphan processes',
    ]
      .join('\n')
      .replace(/^/gm, '2027-01-04T10:00:00.0000000Z ');
  const [passed, failed] = [logOf(false), logOf(true)];
  mkdirSync(rig.path('jobs'));
  reportGrowth((scale) => {
    for (let job = 0; job < 3 * scale; job++)
      writeFileSync(rig.path(`jobs/${job}_test ${job}.txt`), job % 10 === 0 ? failed : passed);
    return [['show', 'jobs'], ['failures']].map((args) => [args.join(' '), rig.once(rig.spill(...args))]);
  }, '3 jobs');
  rig.remove('jobs', 'store');
}
