// A caller types `$API_TOKEN`, the shell expands it, and spill repeats the argument in a message or a hint.
import { expect, test } from 'vitest';
import { save } from '../support/reading.js';
import { seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

test.each([
  `spill -- "curl https://example.com/a/long/path/so/that/it/is/cut -H 'X: $API_TOKEN'"`,
  'spill KEY=$API_TOKEN env',
  'spill --key=$API_TOKEN -- true',
  'spill read $API_TOKEN',
  'spill grep -v $API_TOKEN --json',
  'spill wait --for $API_TOKEN',
])('%s does not show it', async (line) => {
  const box = sandbox({ API_TOKEN: 'Zq81x7-made-up-Kd0w-made-up-Kd0w' });
  await save(box, seq(9000));

  const { stdout, stderr } = await box.sh(line);

  expect(stdout + stderr).toContain('[masked');
  expect(stdout + stderr).not.toContain('Zq81x7');
});
