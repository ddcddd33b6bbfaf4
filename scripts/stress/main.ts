// npm run stress -- [--seed N] [--runs N]. Linux only.
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { seededRandom } from '../random.js';
import { checkNothingLeft, checkStore } from './checks.js';
import { SCENARIOS } from './scenarios.js';
import { World } from './world.js';

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, runs: { type: 'string', default: '200' } },
});
const world = new World(seededRandom(Number(values.seed)));
console.log(`seed ${values.seed}, up to ${values.runs} runs at once`);

try {
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    const startedAtMs = Date.now();
    const skipped = await scenario(world, Number(values.runs));
    await checkNothingLeft(world);
    checkStore(world);
    const faults = world.faults.splice(0);
    const verdict = skipped
      ? `skipped, since ${skipped}`
      : faults.length > 0
        ? `${faults.length} FAULTS`
        : 'ok';
    console.log(`${name}: ${verdict} (${((Date.now() - startedAtMs) / 1000).toFixed(1)} s)`);
    for (const fault of faults.slice(0, 5)) console.log(`  ${fault}`);
    if (faults.length > 0) process.exitCode = 1;
  }
} finally {
  rmSync(world.folder, { recursive: true, force: true });
}
