// npm run bench -- [--logs FOLDER] [--peers FOLDER] [section…]
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { generated, logsUnder } from './inputs.js';
import { benchIntegrations } from './integrations.js';
import { benchCapture, benchReading } from './large.js';
import { benchLibrary } from './library.js';
import { benchPeers } from './peers.js';
import { benchJobs, benchReports } from './reports.js';
import { Rig } from './rig.js';
import { benchKinds, benchStore } from './scaling.js';
import { benchHistory, benchStartUp } from './small.js';
import { benchWaiting } from './waiting.js';

const { values, positionals } = parseArgs({
  options: { logs: { type: 'string' }, peers: { type: 'string' } },
  allowPositionals: true,
});

const SECTIONS: Record<string, (rig: Rig, log: Buffer) => void | Promise<void>> = {
  start: benchStartUp,
  capture: benchCapture,
  reading: benchReading,
  history: benchHistory,
  reports: benchReports,
  jobs: benchJobs,
  library: benchLibrary,
  integrations: benchIntegrations,
  waiting: benchWaiting,
  kinds: benchKinds,
  store: benchStore,
  peers: (rig, log) => (values.peers ? benchPeers(rig, log, resolve(values.peers)) : undefined),
};

const unknown = positionals.find((name) => !SECTIONS[name]);
if (unknown) {
  console.error(`No section "${unknown}". Choose from: ${Object.keys(SECTIONS).join(', ')}.`);
  process.exit(2);
}

const generatedLog = () =>
  Buffer.concat([
    generated('build log'),
    generated('heavy colour').subarray(0, 500_000),
    generated('build log', 3),
  ]);
const log = values.logs ? logsUnder(values.logs) : generatedLog();
console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} × ${cpus()[0]?.model}`);
console.log(
  `Logs: ${values.logs ?? 'generated (--logs FOLDER uses real ones)'}. Times are medians; memory needs GNU time.`,
);

const rig = new Rig();
try {
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (positionals.length === 0 || positionals.includes(name)) await section(rig, log);
  }
} finally {
  rig.remove('.');
}
