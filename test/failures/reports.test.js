import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOfMessage, numberKinds } from '../../src/failures/kind.js';
import { readReports } from '../../src/failures/reports.js';
import { View } from '../../src/text/view.js';
import { times } from '../support/replay.js';
import { FIXTURES, findingsOf, linesOf, logOf, verdictOf } from '../support/reports.js';

const namesIn = (log) => findingsOf(log).failures.map(({ name }) => name);
const isExplained = ({ explained }, line) =>
  explained.some(({ first, last }) => first <= line && line <= last);

test('several tools, and several runs of one, add up', () => {
  const ids = [
    'tsc/plain',
    'jest/default',
    'pytest/long',
    'jest/passing',
    'jest/default',
    'mocha/spec',
    'vitest/default',
  ];
  expect(verdictOf(ids.map(logOf).join(''))).toEqual({
    failureCount: 4 + 4 + 5 + 4 + 3 + 4,
    failures: ids.flatMap((id) => verdictOf(logOf(id)).failures),
  });
});

test('one run that is cut off leaves the count unknown', () => {
  const cutOff = `${linesOf(logOf('pytest/short-verbose-colour')).slice(0, 23).join('\n')}\nKilled\n`;
  const { failures, failureCount } = verdictOf(logOf('jest/default') + cutOff);
  expect(failureCount).toBeNull();
  expect(failures.at(-1).name).toBe('tests/test_cart.py::test_loads');
});

test('a range is read alone, with the line numbers of the whole', () => {
  const before = linesOf(logOf('jest/default')).length;
  const view = View.of(logOf('jest/default') + logOf('tsc/plain'));
  const { failures, failureCount } = readReports(view, { first: before + 1, last: view.lineCount });
  expect([failureCount, failures[0].first]).toEqual([4, before + 1]);
});

test.each([
  'pytest/long',
  'jest/summary',
  'vitest/default',
  'playwright/list',
  'unittest/verbose',
  'tap/node-20',
])('the tail of %s gives its count or none', (id) => {
  const lines = linesOf(logOf(id));
  const { failureCount, totals } = findingsOf(logOf(id));
  for (let lost = 1; lost < totals[0]; lost++)
    expect([null, failureCount], `${lost} lines`).toContain(
      findingsOf(`${lines.slice(lost).join('\n')}\n`).failureCount,
    );
});

test("a compiler's error within a test's failure is part of it", () => {
  const log = logOf('pytest/long').replace(
    'captured noise',
    "a.ts(1,2): error TS2304: Cannot find name 'b'.",
  );
  expect(verdictOf(log)).toEqual(verdictOf(logOf('pytest/long')));
});

test('a session that a pytest plugin prints is part of its failure', () => {
  const log = logOf('pytest/long').replace('captured noise\n', logOf('pytest/collection'));
  expect(verdictOf(log)).toEqual(verdictOf(logOf('pytest/long')));
});

test.each([
  ['jest/default', 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'],
  ['jest/default', 'Jest: "global" coverage threshold for lines (90%) not met: 80%'],
  ['pytest/xdist', 'Fatal Python error: Segmentation fault'],
])('%s does not explain away %j', (id, text) => {
  const findings = findingsOf(linesOf(logOf(id)).toSpliced(12, 0, text).join('\n'));
  expect([10, 13].map((line) => isExplained(findings, line))).toEqual([true, false]);
});

test("a lane's report explains no other lane's lines", () => {
  const log = linesOf(logOf('jest/default')).map((text) => `api:test: ${text}\nweb:build: Error: no space\n`);
  const findings = findingsOf(log.join(''));
  expect(findings.explained.filter(({ first, last }) => first !== last || first % 2 === 0)).toEqual([]);
  expect(findings.failureCount).toBe(4);
});

test.each(['jest/default', 'vitest/default', 'playwright/list', 'node-test/spec-20', 'eslint/stylish'])(
  '%s reads the same in the mojibake of code page 437',
  (id) => {
    const garbled = { '●': 'ΓùÅ', '›': 'ΓÇ║', '⎯': 'ΓÄ»', '❯': 'Γ¥»', '✖': 'Γ£û', ℹ: 'Γä╣', '─': 'ΓöÇ' };
    const log = logOf(id).replace(/[●›⎯❯✖ℹ─]/g, (sign) => garbled[sign]);
    expect(verdictOf(log)).toEqual(verdictOf(logOf(id)));
  },
);

test("PowerShell's mark on stderr and its wrapping lose no failure", () => {
  const log = logOf('jest/default')
    .replace('FAIL j/', 'node.exe : FAIL j/')
    .replace('● cart › receipt › lists the tax', '● cart › receipt › lists\nthe tax');
  expect(verdictOf(log)).toEqual(verdictOf(logOf('jest/default')));
});

test("GitHub's marks on matched lines lose no failure", () => {
  const log = logOf('tsc/plain').replace(/^ts/gm, '##[error]ts');
  expect(verdictOf(log)).toEqual(verdictOf(logOf('tsc/plain')));
});

test('a JSON report reads the same on one line or many, with any length of message', () => {
  const report = JSON.parse(logOf('json/jest'));
  report.testResults[1].assertionResults[0].failureMessages = ['"é\\ '.repeat(150_000)];
  for (const indent of [0, 2])
    expect(verdictOf(`${JSON.stringify(report, null, indent)}\n`)).toEqual(verdictOf(logOf('json/jest')));
});

test('a JSON report that is cut off gives the failures before the cut', () => {
  const log = logOf('json/vitest');
  const cut = log.slice(0, log.indexOf('"cart loads"'));
  expect(namesIn(cut)).toEqual(['cart rounds the tax', 'cart receipt lists the tax']);
  expect(findingsOf(cut).failureCount).toBeNull();
});

test('a flood is kept in part, with no count', () => {
  const { failures, failureCount } = findingsOf(
    times(26_000, (at) => `a.ts(${at},1): error TS2304: No.\n`).join(''),
  );
  expect(failureCount).toBeNull();
  expect(failures.length).toBeLessThan(26_000);
  expect(failures.at(-1).line).toBe(25_999);
});

test('what a failure quotes has passed the outgoing filter', () => {
  const view = View.of(logOf('json/jest')).through((text) => text.replaceAll('unreadable', '***'));
  expect(JSON.stringify(readReports(view))).not.toContain('unreadable');
});

test.each([
  ['throws', () => JSON.parse('{')],
  [
    'gives lines that do not exist',
    () => ({ failures: [{ first: 5, last: 2 }], totals: [-1], statedCount: 1 }),
  ],
  ['gives no evidence', () => ({ failures: [{ first: 0, last: 0 }], totals: [], statedCount: 1 })],
])('a format that %s costs only the count', (_, read) => {
  const findings = readReports(View.of('broken\n'), undefined, [
    { name: 'odd', clues: ['broken'], landmark: /b/, read },
  ]);
  expect(findings).toMatchObject({ failures: [], failureCount: null, totals: [], explained: [] });
});

test('damaged reports give sound findings', () => {
  const pool = FIXTURES.flatMap(({ log }) => linesOf(log));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom(...pool), fc.nat(200)), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(fc.constantFrom(...FIXTURES.map(({ id }) => id)), edits, (id, changes) => {
      const lines = linesOf(logOf(id));
      for (const [at, lost, text, length] of changes)
        lines.splice(at % lines.length, lost, text.slice(0, length));
      const { failures, failureCount, explained } = findingsOf(`${lines.join('\n')}\n`);
      expect([null, failures.length]).toContain(failureCount);
      const bounds = explained.flatMap(({ first, last }) => [first, last]);
      expect(bounds).toEqual(bounds.toSorted((a, b) => a - b).filter((line) => line <= lines.length));
      expect(failures.filter(({ first }) => !isExplained({ explained }, first))).toEqual([]);
    }),
    { numRuns: 600 },
  );
});

test.each([
  'pytest/long',
  'unittest/verbose',
  'vitest/default',
  'mocha/spec',
  'playwright/list',
  'eslint/stylish',
])('%s gives no wrong count when another program breaks into its lines', (id) => {
  const { failureCount } = findingsOf(logOf(id));
  fc.assert(
    fc.property(fc.array(fc.nat(), { maxLength: 8 }), (places) => {
      const lines = linesOf(logOf(id));
      for (const at of places)
        lines[at % lines.length] = `GET /health 200${at % 2 ? '\n' : ''}${lines[at % lines.length]}`;
      expect([null, failureCount]).toContain(findingsOf(`${lines.join('\n')}\n`).failureCount);
    }),
  );
});

test.each([
  ['assert 503 == 200', "assert 'a' == 'b'", true],
  ['expected { id: 1 } to deeply equal [ 2, 3 ]', 'expected 7 to deeply equal "x"', true],
  ["Cannot find module './a/b.js'", "Cannot find module 'zod'", true],
  ['expect(received).toBe(expected)', 'expect(received).toEqual(expected)', false],
  ["KeyError: 'a'", "ValueError: 'a'", false],
  ['expected undefined to be true', 'expected false to be true', false],
])('%j and %j are of one kind: %s', (a, b, isSame) => {
  expect(kindOfMessage(a) === kindOfMessage(b)).toBe(isSame);
});

test('kinds are numbered commonest first, then earliest', () => {
  expect(numberKinds(['a', 'b', 'c', 'c', 'b', 'c', 'd'])).toEqual([3, 2, 1, 1, 2, 1, 4]);
});
