import { expect, test } from 'vitest';
import { createTools } from '../../src/index.ts';
import { expectWithinBudget } from '../support/budget.js';
import { recording } from '../support/replay.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

function conversation(box = sandbox(), session = 'talk') {
  const tools = createTools({ dir: box.store, session, env: {} });
  const call = (name, input) => tools.definitions.find((tool) => tool.name === name).handler(input);
  /** Makes the first call of a tool that a text suggests. */
  const follow = (text, name, changes) =>
    call(name, { ...JSON.parse(new RegExp(`${name}\\((\\{.*?\\})\\)`).exec(text)[1]), ...changes });
  return { ...tools, call, follow, box };
}

test('a result that fits comes back as it is', async () => {
  const result = { rows: [1, 2] };

  expect(await conversation().wrap(() => result)()).toBe(result);
  expect(await conversation().shorten(undefined)).toBeUndefined();
});

test('hints name the tools, and work as given', async () => {
  const { shorten, follow } = conversation();

  const text = await shorten(seq(9000));
  const page = await follow(text, 'spill_read', { offset: 5000 });

  expect(text + page).not.toContain('spill read');
  expect(page).toContain('\n5000\t5000\n');
  expect(await follow(page, 'spill_read')).toMatch(/lines 5\d{3}-/);
  expect(await follow(text, 'spill_grep', { pattern: '^4242$', offset: null })).toContain('\n4242:4242\n');
  expect(await follow(await shorten(recording('vitest.before')), 'spill_failures')).toContain('3 failures');
});

test('a replayed result gives the same text and one file', async () => {
  const { shorten, box } = conversation();
  const rows = Array.from({ length: 5000 }, (_, id) => ({ id }));

  expect(await shorten(rows)).toBe(await shorten(rows));
  expect(box.storeFiles().filter((file) => file.endsWith('.txt'))).toHaveLength(1);
});

test('a long error is thrown short, and a short one untouched', async () => {
  const thrownBy = (error) =>
    conversation()
      .wrap(() => Promise.reject(error))()
      .catch((thrown) => thrown);
  const [short, long] = [new TypeError('no'), new Error(`${seq(9000)}Error: no db\n${seq(9000)}`)];

  const shortened = await thrownBy(long);

  expect(await thrownBy(short)).toBe(short);
  expect(shortened).toMatchObject({ cause: long, message: expect.stringContaining('Error: no db') });
  expectWithinBudget(shortened.message);
});

test('an untrusted result stands in its envelope, however short', async () => {
  expect(await conversation().shorten('hello', { trust: 'web-search' })).toMatch(
    /^<<<untrusted_content.*\nhello\n/,
  );
});

test("a model reaches no other conversation's results, and is told of its mistakes", async () => {
  const other = conversation();
  const path = savedPath(await other.shorten(seq(9000)));
  const { call, shorten, follow } = conversation(other.box, 'mine');

  for (const ref of [path, path.split('/').slice(-2).join('/'), '../talk', 'latest', undefined])
    expect(await call('spill_read', { ref, session: 'talk', dir: other.box.store })).toContain(
      'No saved result',
    );
  expect(await follow(await shorten(seq(9001)), 'spill_read', { offset: 'x' })).toMatch(
    /^offset needs a whole number/,
  );
});
