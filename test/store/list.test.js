import { expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { followInShell, save } from '../support/reading.js';
import { seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

test("the table has this session's outputs, and --all the others", async () => {
  const box = sandbox();
  await save(box, 'x', { session: 'other', call: 'far' });
  const { path } = await save(box, seq(9000), { call: 'near', label: 'make \x1b[2Jall\ncheck', exitCode: 2 });

  const { stdout } = await box.spill(['list']);
  const { outputs } = JSON.parse((await box.spill(['list', '--all', '--json'])).stdout);

  expect(stdout).toMatch(
    /^ID +AGE +STATUS +SIZE +LINES +COMMAND\nnear +\d+s +exit 2 +43KB +9,000 +make all check\n\[spill: .*--all/,
  );
  expect(outputs.map(({ id }) => id).sort()).toEqual(['near', 'other/far']);
  expect(outputs.find(({ id }) => id === 'near')).toMatchObject({ path, exitCode: 2, lines: 9000 });
});

test('a long list is paged within the budget', async () => {
  const box = sandbox();
  for (let index = 0; index < 25; index++) await save(box, 'x', { session: 's', call: `run${index}` });

  const pages = await followInShell(box, 'spill list --session s --budget 300');

  for (const page of pages) expectWithinBudget(page, 300);
  expect(new Set(pages.join('').match(/^s\/run\d+/gm)).size).toBe(25);
});

test('with no store, list and sweep succeed and make none', async () => {
  const box = sandbox();

  const { stdout } = await box.sh(
    'spill list && spill sweep && spill clear x && test ! -e "$SPILL_DIR" && echo none',
  );

  expect(stdout).toMatch(/no saved outputs.*\nRemoved 0 sessions.*\nThere is no session x.*\nnone\n$/);
});
