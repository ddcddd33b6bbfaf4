import { expect, test } from 'vitest';
import { findChangedLines } from '../../src/compare/changed-lines.ts';
import { View } from '../../src/text/view.ts';
import { replayer, times, word } from '../support/replay.js';

const lintReport = (rows) => [
  '/src/cart.js',
  ...times(rows, (row) => `  ${row + 1}:1  error  Missing semicolon  semi`),
  '',
  `✖ ${rows} problems (${rows} errors, 0 warnings)`,
];

test('20,000 lint errors get their count and a verdict from history', async () => {
  const box = replayer();
  await box.replay(lintReport(20_000), 1);

  const stdout = await box.replay(lintReport(20_001), 1);

  expect(stdout).toContain('20,001 failures');
  expect(stdout).toContain('Failures: 1 new, 0 gone, 20,000 still there.');
});

test('past the limit on failures, diff says that its counts are of those that were read', async () => {
  const box = replayer();
  for (const rows of [26_000, 26_001]) await box.replay(lintReport(rows), 1);

  const { stdout } = await box.spill(['diff']);

  expect(stdout).toContain('Of the failures that were read: 1 new');
  expect(stdout).toContain('is too large to read every failure');
});

test('thousands of changed lines are all counted, though some share a slot', () => {
  const [newer, older] = ['new', 'old'].map((age) =>
    View.of(times(3000, (n) => `${age} ${word(n)}\n`).join('')),
  );

  const { added, removed } = findChangedLines(newer, older);

  expect([added.count, removed.count]).toEqual([3000, 3000]);
});
