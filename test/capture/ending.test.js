import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

// `process.exit()` can hang in newer Nodes. Only an event loop that runs empty gives `beforeExit`.
test.each([
  'spill -- true',
  'spill -c "seq 9000; sleep 0.1; exit 1"',
  'spill --timeout 100ms -- sleep 9',
  'seq 9000 | spill',
  'yes | SPILL_DISABLE=1 spill | head -1',
  'spill grep 7',
  'spill read',
  'echo {} | spill hook gemini',
])('%s ends without being forced', async (line) => {
  const box = sandbox();
  await box.spill(['--', 'seq', '9000']);
  const preload = box.write('preload.cjs', "process.once('beforeExit', () => console.error('ran empty'));");

  const { stderr } = await box.sh(line, { env: { NODE_OPTIONS: `--require ${preload}` } });

  expect(stderr).toContain('ran empty');
});
