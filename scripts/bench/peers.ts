import { join } from 'node:path';
import { GIB, MB, writeInput } from './inputs.js';
import { heading, report } from './report.js';
import type { Job, Rig } from './rig.js';

const LIMIT_MS = 20_000;
const PI_TOOL = 'node_modules/@mariozechner/pi-coding-agent/dist/core/tools/bash.js';
const PI_SCRIPT = `const { createBashTool } = await import(process.argv[1]);
  await createBashTool(process.cwd()).execute('bench', { command: process.argv[2] });`;

/** `folder` has `tokenjuice` and `@mariozechner/pi-coding-agent` installed. They run with no network. */
export function benchPeers(rig: Rig, log: Buffer, folder: string): void {
  heading('Peers');
  const isolated = (...argv: string[]): Job => ({
    argv: ['unshare', '--map-root-user', '--net', process.execPath, ...argv],
    env: { TMPDIR: rig.path('peer') },
    limitMs: LIMIT_MS,
    statuses: [0, 1],
    prepare: () => void rig.once(rig.shell('rm -rf store peer; mkdir peer')),
  });
  for (const [name, bytes, runs] of [
    ['no output', 0, 7],
    ['5 MB', 5 * MB, 1],
    ['1 GiB', GIB, 1],
  ] as const) {
    const file = writeInput(rig.path('input'), log, bytes);
    const tokenjuice = isolated(join(folder, 'node_modules/.bin/tokenjuice'), 'wrap', '--', 'cat', file);
    const pi = isolated('--input-type=module', '-e', PI_SCRIPT, join(folder, PI_TOOL), `cat ${file}`);
    const [ours, juice, bashTool] = rig.compare([rig.capture(file), tokenjuice, pi], runs);
    report(`tokenjuice wrap, ${name}`, juice, 'spill', ours);
    report(`pi's bash tool, ${name}`, bashTool, 'spill', ours);
  }
  rig.remove('input', 'store', 'peer');
}
