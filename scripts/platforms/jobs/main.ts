// spill's main jobs, as a user of any system would try them. Their only tool is Node. `JOB=word` picks some.
import { MACOS_JOBS } from './macos.js';
import { READING_JOBS } from './reading.js';
import { RUNNING_JOBS } from './running.js';
import { WINDOWS_JOBS } from './windows.js';
import { isWindows, Workshop } from './workshop.js';

const jobs = { ...RUNNING_JOBS, ...READING_JOBS, ...(isWindows ? WINDOWS_JOBS : MACOS_JOBS) };
console.log(`Node ${process.version} on ${process.platform}`);
let failures = 0;
for (const [name, job] of Object.entries(jobs).filter(([name]) => name.includes(process.env.JOB ?? ''))) {
  const shop = new Workshop();
  try {
    await job(shop);
    console.log(`ok     ${name}`);
  } catch (error) {
    failures++;
    console.log(`FAILS  ${name}\n${String(error).slice(0, 1500).replace(/^/gm, '         ')}`);
  }
  shop.remove();
}
process.exit(failures > 0 ? 1 : 0);
