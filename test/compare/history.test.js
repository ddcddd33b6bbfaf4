import { expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { recording, replayer, times, word } from '../support/replay.js';

const steps = (from) => times(4000, (n) => `step ${word(from + n)} took ${n % 7}ms`);
const around = (lines) => [...steps(0), ...lines, ...steps(4000)];

test('says how a failing run compares with the previous one, and still shows old failures', async () => {
  const { replay } = replayer();
  expect(await replay(recording('vitest.before'))).not.toContain('previous run');

  const reply = await replay(recording('vitest.after'));

  expect(reply).toMatch(
    /previous run, \d+s ago, also failed \(exit 1\). Failures: 1 new, 1 gone, 2 still there/,
  );
  for (const name of ['rounds the tax', 'applies the discount', 'greets a guest'])
    expect(reply).toContain(name);
  expectWithinBudget(reply);
});

test('finds a cause with no error words, because the last passing run lacked it', async () => {
  const { replay } = replayer();
  // No two of these are alike, so the cause does not stand out by being rare.
  const varied = (from) =>
    times(3000, (n) => times(3 + (n % 5), (at) => word((from + n) * 7919 + at * 104_729)).join(' '));
  const failing = [...varied(0), 'switching to the legacy driver', ...varied(3000)];
  expect(await replay(failing)).not.toContain('legacy');
  await replay([...varied(0), ...varied(3000)], 0);

  expect(await replay(failing)).toMatch(
    /previous run, \d+s ago, passed[\s\S]*switching to the legacy driver/,
  );
  expect(await replay(failing)).toMatch(/also failed[\s\S]*switching to the legacy driver/);
});

test('plays down the errors that the passing run had too', async () => {
  const { replay } = replayer();
  const usual = (from) =>
    times(100, (n) => [`ERROR: optional plugin ${word(from + n)} cannot load`, ...steps(0).slice(0, 20)]);
  await replay([...usual(100), ...usual(200)], 0);

  expect(await replay([...usual(100), 'the schema is missing a column', ...usual(200)])).toContain(
    'missing a column',
  );
});

test('mentions a passing run that was too short to save, and offers no diff', async () => {
  const { replay } = replayer();
  await replay(around([]), 0);
  await replay(['fine'], 0);

  expect(await replay(around([]))).toMatch(/^\[spill: The previous run, \d+s ago, passed.\]$/m);
});

test('names the new failures, and says what a passing rerun fixed', async () => {
  const { replay } = replayer();
  await replay(recording('vitest.before'));

  expect(await replay(recording('vitest.after'))).toMatch(
    /2 still there\. New: [^;\n]*rounds the tax\. See `spill diff/,
  );
  expect(await replay(around([]), 0)).toMatch(
    /ago, failed \(exit 1\)\. Failures: 0 new, 3 gone, 0 still there/,
  );
});

test('gives no counts for a run that was cut off', async () => {
  const { replay } = replayer();
  await replay(recording('vitest.before'));

  const reply = await replay(String(recording('vitest.after')).replace(/ Test Files[\s\S]*/, ''));

  expect(reply).toMatch(/also failed \(exit 1\)\. See/);
});

test('knows nothing of the same command in another folder', async () => {
  const box = replayer();
  box.write('sub/keep', '');
  const line = "spill --session s -c 'seq 9000; exit 1'";

  expect((await box.sh(`${line} >/dev/null; cd sub; ${line}`)).stdout).not.toContain('previous run');
});

test('is no more trusted than a run that it drew on', async () => {
  const { replay } = replayer();
  await replay(around([]), 0, ['--trust', 'mcp-derived']);

  expect(await replay(around(['Error: no db']))).toContain('<<<untrusted_content trust="mcp-derived">>>');
});
