import fc from 'fast-check';
import { expect, test } from 'vitest';
import { composeExcerpt } from '../../src/excerpt/compose.ts';
import { bestPassages } from '../../src/excerpt/ranking/passages.ts';
import { ALARMING_STEMS, readsAsError } from '../../src/failures/general/signals.ts';
import { parseLocation } from '../../src/failures/location.ts';
import { lineShape } from '../../src/text/line-shape.ts';
import { View } from '../../src/text/view.ts';
import { expectWithinBudget } from '../support/budget.js';
import { times } from '../support/replay.js';
import { numberedLines } from '../support/replies.js';

const SAMPLE_LINES = [
  '',
  'ok 1',
  'Error: boom',
  '    at f (a.js:1:2)',
  ' ✗ adds',
  ' ✓ adds',
  '- 1',
  'exit status 2',
  '3 failed',
  'é🧪',
];
const runs = fc.array(
  fc.tuple(
    fc.oneof(
      fc.constantFrom(...SAMPLE_LINES),
      fc.nat().map((n) => `built target ${n}`),
    ),
    fc.constantFrom(1, 1, 2, 40, 700),
  ),
  { minLength: 1, maxLength: 25 },
);

test('every excerpt is verbatim, accounts for each line and keeps to its budget', () => {
  fc.assert(
    fc.property(
      runs,
      fc.integer({ min: 200, max: 3000 }),
      fc.constantFrom(0, 1),
      (parts, budgetTokens, exitCode) => {
        const lines = parts.flatMap(([line, count]) => times(count, () => line));
        const request = {
          view: View.of(`${lines.join('\n')}\n`),
          outcome: { state: 'exited', exitCode },
          provenance: { producerTrustClass: 'first-party-built-in' },
          notes: [],
          budgetTokens,
        };

        const { text } = composeExcerpt(request);

        const { shown, omitted } = numberedLines(text);
        expect(shown.size + omitted).toBe(lines.length);
        expect([...shown].filter(([number, line]) => line !== lines[number - 1])).toEqual([]);
        expectWithinBudget(text, budgetTokens);
        expect(composeExcerpt(request).text).toBe(text);
      },
    ),
    { numRuns: 60 },
  );
});

test('the quick search finds an alarming word at any alignment', () => {
  const padding = fc.string({ unit: fc.constantFrom('x', ' ', '1'), maxLength: 9 });
  fc.assert(
    fc.property(
      padding,
      fc.constantFrom('error', 'ERROR', 'Failed', 'panic', '✗ x'),
      padding,
      (before, stem, after) => {
        const bytes = Buffer.from(new TextEncoder().encode(`${before} ${stem}${after}\n`).buffer);

        expect(ALARMING_STEMS.find(bytes).some((at) => Math.abs(at - before.length) <= 3)).toBe(true);
      },
    ),
  );
});

test.each(['❌\ufe0f broke', '✖\u00a0broke', '│✗ broke', '✗broke', '+FAIL x', '─FAIL x'])(
  'the quick search finds %s',
  (line) => {
    for (const before of ['ok\n', 'ok \n', 'ok  \n'])
      expect(ALARMING_STEMS.find(Buffer.from(before + line))).not.toEqual([]);
  },
);

test('passages never overlap, cross a break or overspend', () => {
  const item = fc.tuple(
    fc.integer({ min: 0, max: 9 }),
    fc.integer({ min: 1, max: 20 }),
    fc.constantFrom(0, 0, 0, 1),
  );
  fc.assert(
    fc.property(fc.array(item, { maxLength: 60 }), fc.nat(300), (items, room) => {
      const [values, costs, breaks] = [0, 1, 2].map((field) => items.map((fields) => fields[field]));

      const passages = bestPassages({ values, costs, breaks, passageCost: 5 }, room);

      const taken = passages.flatMap(({ first, last }) => times(last - first + 1, (step) => first + step));
      expect(new Set(taken).size).toBe(taken.length);
      expect(passages.flatMap(({ first, last }) => breaks.slice(first + 1, last + 1))).not.toContain(1);
      expect(taken.reduce((sum, at) => sum + costs[at], passages.length * 5)).toBeLessThanOrEqual(room);
    }),
  );
});

test.each([
  ['a.c:1:2: error: x is deprecated', true],
  ['FAIL shows a warning', true],
  ['test result: FAILED. 3 failed, 9 passed', true],
  ['npm ERR! code 1', true],
  ['error: null pointer', true],
  ['warning: ERROR is unused', false],
  ['✓ throws TypeError: bad input', false],
  ['test error::parses ... ok', false],
  ['Tests run: 3, Failures: 0, Errors: 0', false],
  ['src/error.ts', false],
])('readsAsError(%j) is %s', (line, expected) => {
  expect(readsAsError(line)).toBe(expected);
});

test.each([
  ['src/a.c:3:7: error: x', { file: 'src/a.c', line: 3, column: 7 }],
  ['src/a.ts(3,7): error TS1', { file: 'src/a.ts', line: 3, column: 7 }],
  ['  File "/app/a.py", line 3, in f', { file: '/app/a.py', line: 3 }],
  ['  at f (file:///app/a.js:3:7)', { file: '/app/a.js', line: 3, column: 7 }],
  ['GET https://example.com:443/x', undefined],
  ['listening on 10.0.0.1:80', undefined],
])('parseLocation(%j)', (line, expected) => {
  expect(parseLocation(line)).toEqual(expected);
});

test('lines that differ in numbers, ids and padding have one shape', () => {
  expect(lineShape(' job 7  at 10:00:01 on 3fa9c1d2')).toBe(lineShape('job 1234 at 9:59:59 on 00ab12cd34'));
});
