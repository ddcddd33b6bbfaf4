import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grep } from '../../src/api/grep.ts';
import { cleanText } from '../../src/text/clean.ts';
import { isPlain } from '../../src/text/plain.ts';
import { expectWithinBudget } from '../support/budget.js';
import { follow, messyLine, messyLog, save, viewLines } from '../support/reading.js';
import { sandbox } from '../support/sandbox.js';

const budgets = fc.constantFrom(100, 150, 400, 2000);
const trusts = fc.constantFrom('first-party-user-defined', 'web-search');
const numbersOf = (lines, pattern) => lines.flatMap((line, index) => (pattern.test(line) ? index + 1 : []));

test('the next-page commands of read give the whole view exactly once, within the budget', async () => {
  const box = sandbox();
  const property = fc.asyncProperty(messyLog, budgets, trusts, async (log, budget, trust) => {
    const { call } = await save(box, log, { trust });
    const rebuilt = [];
    let endByte = 0;
    for (const page of await follow(box, `spill read ${call} --budget ${budget}`)) {
      expectWithinBudget(page.text, budget);
      expect(page.startByte).toBe(endByte);
      endByte = page.endByte;
      for (const [index, text] of page.lines.entries()) {
        expect(page.text).toContain(`${page.firstLine + index}\t${text}\n`);
        rebuilt[page.firstLine + index - 1] = (rebuilt[page.firstLine + index - 1] ?? '') + text;
      }
    }
    expect(endByte).toBe(log.length);
    expect(rebuilt).toEqual(viewLines(log));
  });
  await fc.assert(property, { numRuns: 25 });
});

test('a line has the same number and text in the excerpt and in grep as in the view', async () => {
  const box = sandbox();
  const property = fc.asyncProperty(messyLog, async (log) => {
    const reply = await save(box, log, { budget: 600, exitCode: 1 });
    const lines = viewLines(log);
    const { matches } = await grep('', reply.call, { env: box.env, budget: 100_000 });
    const shown = reply.parts.flatMap(({ first, lines = [] }) =>
      lines.map((text, index) => ({ line: first + index, text })),
    );
    expect(matches).toHaveLength(lines.length);
    for (const { line, text } of [...shown, ...matches])
      if (!text.includes('[… bytes ')) expect(text).toBe(lines[line - 1]);
  });
  await fc.assert(property, { numRuns: 20 });
});

test('the next-page commands of grep give every matching line, within the budget', async () => {
  const box = sandbox();
  const flags = fc.constantFrom('', '-C 2', '-v', '-B 40');
  const property = fc.asyncProperty(
    messyLog,
    fc.constantFrom(400, 2000),
    trusts,
    flags,
    async (log, budget, trust, flag) => {
      const { call } = await save(box, log, { trust });
      const pages = await follow(box, `spill grep ${flag} error ${call} --budget ${budget}`);
      const expected = numbersOf(viewLines(log), flag === '-v' ? /^(?!.*error)/s : /error/);
      const found = pages.flatMap(({ matches }) => matches.filter(({ context }) => !context));
      for (const page of pages) expectWithinBudget(page.text, budget);
      expect(pages[0].count).toBe(expected.length);
      expect([...new Set(found.map(({ line }) => line))]).toEqual(expected);
      expect(new Set(found.map(({ line, byteOffset }) => `${line} ${byteOffset}`)).size).toBe(found.length);
    },
  );
  await fc.assert(property, { numRuns: 12 });
});

test('text that is taken for plain is its own view', () => {
  const line = fc.oneof(messyLine, fc.string({ maxLength: 50 }).map(Buffer.from));
  const property = fc.property(
    fc.string({ maxLength: 40 }),
    line,
    fc.string({ maxLength: 40 }),
    (before, middle, after) => {
      const raw = Buffer.concat([Buffer.from(`${before}\n`), middle, Buffer.from(after)]);
      if (isPlain(raw)) expect(Buffer.from(cleanText(raw))).toEqual(raw);
      else expect(raw.toString('latin1')).toMatch(/[^ -~\n\t]|\dZ/);
    },
  );
  fc.assert(property, { numRuns: 2000 });
});
