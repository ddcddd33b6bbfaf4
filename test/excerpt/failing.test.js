import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { composeExcerpt } from '../../src/excerpt/compose.ts';
import { addFailures } from '../../src/excerpt/failing/failing.ts';
import { Selection } from '../../src/excerpt/selection.ts';
import { readReports } from '../../src/failures/reports.ts';
import { allowanceFor } from '../../src/reply/cost.ts';
import { View } from '../../src/text/view.ts';
import { expectWithinBudget } from '../support/budget.js';
import { replayer, times, word } from '../support/replay.js';

const noise = (count) => times(count, (n) => `compiling module ${word(n)}`);

function excerptOf(lines, budgetTokens = 2000) {
  return composeExcerpt({
    view: View.of(`${lines.flat(2).join('\n')}\n`),
    outcome: { state: 'exited', exitCode: 1 },
    provenance: { producerTrustClass: 'first-party-built-in' },
    notes: [],
    budgetTokens,
  }).text;
}

/** A run of jest in which each message fails one test, after much noise. */
function jestRun(messages) {
  const failures = messages.map((message, n) => [
    `  ● cart › handles ${word(n + 900)}`,
    '',
    `    ${message}`,
    '',
    `    Expected: ${n + 8}`,
    `    Received: ${n + 7}`,
    '',
    `      at Object.<anonymous> (src/cart.test.js:${n + 10}:5)`,
    ...times(30, (depth) => `      at run (node_modules/jest-circus/build/run.js:${depth + 1}:9)`),
    '',
  ]);
  return [
    times(300, (n) => `PASS src/${word(n)}.test.js`),
    'FAIL src/cart.test.js',
    failures,
    'Test Suites: 1 failed, 300 passed, 301 total',
    `Tests:       ${messages.length} failed, 900 passed, ${900 + messages.length} total`,
  ].flat(2);
}

const DIFFERS = 'expect(received).toBe(expected)';
const CRASHES = "TypeError: Cannot read properties of undefined (reading 'id')";

describe('with a known report', () => {
  test('one failure is shown whole, and nothing else', async () => {
    const reply = await replayer().replay(jestRun([DIFFERS]));

    for (const text of [
      `handles ${word(900)}`,
      'Expected: 8',
      'Received: 7',
      'cart.test.js:10:5',
      '1 failed, 900',
    ])
      expect(reply).toContain(text);
    expect(reply).not.toMatch(/^PASS |^ +at run /m);
    expectWithinBudget(reply, 350);
  });

  test("each kind has its size above its example, and the others' names and places", () => {
    const reply = excerptOf(jestRun([...times(20, () => DIFFERS), ...times(5, () => CRASHES)]));

    expect(reply).toMatch(new RegExp(`\\[20 failures like this one\\]\n  ● cart › handles ${word(900)}\n`));
    expect(reply).toMatch(new RegExp(`\\[5 failures like this one\\]\n  ● cart › handles ${word(920)}\n`));
    for (const n of [1, 19, 24]) expect(reply).toContain(`handles ${word(n + 900)} (cart.test.js:${n + 10})`);
    expect(reply.match(/^ +Expected:/gm)).toHaveLength(2);
  });

  test('the cases of one test are counted, and the odd line that it printed shows', () => {
    const printed = times(3000, (n) => (n === 1700 ? 'skipped: currency XYZ unknown' : `row ${n} imported`));
    const report = (n) => [
      `_____ test_tax[${n}] _____`,
      '',
      '>   assert total',
      'E   assert 0',
      '',
      'tax.py:9: AssertionError',
    ];

    const reply = excerptOf([
      '===== FAILURES =====',
      report(0),
      '----- Captured stdout call -----',
      printed,
      times(19, (n) => report(n + 1)),
      '===== 20 failed in 1.00s =====',
    ]);

    expect(reply).toContain('\nskipped: currency XYZ unknown\n');
    expect(reply).toContain('[like it: test_tax[1] and 18 more cases (tax.py:9)]');
  });

  test("a kind's size is a lower bound if the report was cut off", () => {
    const cutOff = jestRun(times(20, () => DIFFERS)).slice(0, -2);
    expect(excerptOf(cutOff)).toContain('[at least 20 failures like this one]');
  });

  test('where a tool gives names alone, they are taken from every file', () => {
    const rows = times(600, (n) => `FAILED ${n < 590 ? 'cart' : 'tax'}.py::test_adds_${word(n)}`);
    const reply = excerptOf(['=== short test summary info ===', rows, '=== 600 failed in 1.00s ===']);
    for (const n of [40, 599]) expect(reply).toContain(`test_adds_${word(n)}`);
  });

  test('a small budget still names, explains and places every kind', () => {
    const messages = times(7, (n) => `Error: the ${word(n + 40)} is broken`);

    const reply = excerptOf(jestRun(messages), 400);

    for (const [n, message] of messages.entries())
      for (const text of [message, `handles ${word(n + 900)}`, `cart.test.js:${n + 10}`])
        expect(reply).toContain(text);
    expectWithinBudget(reply, 400);
  });

  test.each(['Segmentation fault (core dumped)', 'Killed', 'Getötet'])(
    '%s after it shows, however full the reply',
    (crash) => {
      const messages = times(200, (n) => `Error: the ${word(n + 40)} is broken`);

      expect(excerptOf([jestRun(messages), crash])).toContain(`\n${crash}`);
    },
  );

  test("another tool's error before it shows, and a tool's advice does not", () => {
    const advice = '[ERROR] Re-run Maven using the -X switch to enable full debug logging.';

    const reply = excerptOf([
      noise(2000),
      'fatal: no database',
      noise(2000),
      jestRun([DIFFERS]),
      advice,
      advice,
    ]);

    expect(reply).toContain('fatal: no database');
    expect(reply).not.toContain('Re-run');
  });

  test("a stray line that a format reads does not hide an unknown runner's failures", () => {
    const failures = times(6, (n) => [
      `✗ adds ${word(n + 900)}`,
      `    wanted ${n}`,
      `    in spec/cart.lua:${n + 1}`,
    ]);

    const reply = excerptOf(['db.c:3:7: error: no member named open', noise(900), failures]);

    for (const line of failures.flat()) expect(reply).toContain(line);
  });

  test('a range of lines and a limit are kept to', () => {
    const [first, second] = [jestRun([DIFFERS]), jestRun([CRASHES])];
    const view = View.of([...first, ...second].join('\n'));
    const range = { first: first.length + 1, last: view.lineCount };
    const selection = new Selection(view, allowanceFor(2000));

    addFailures(selection, readReports(view), { range, limit: allowanceFor(150) });

    const shown = selection.parts().filter(({ kind }) => kind === 'lines');
    expect(shown[0].first).toBeGreaterThan(first.length);
    expect(shown.flatMap(({ lines }) => lines)).toContain(`    ${CRASHES}`);
    expect(selection.spent.tokens).toBeLessThanOrEqual(150);
  });

  test('any mix of failures keeps to any budget', () => {
    const message = fc.oneof(
      fc.constantFrom(DIFFERS, CRASHES),
      fc.nat(40).map((n) => `Error: ${word(n).repeat(n)} broke`),
    );
    fc.assert(
      fc.property(
        fc.array(message, { minLength: 1, maxLength: 60, size: 'max' }),
        fc.integer({ min: 100, max: 3000 }),
        (messages, budget) => {
          expectWithinBudget(excerptOf(jestRun(messages), budget), budget);
        },
      ),
      { numRuns: 25 },
    );
  });
});

describe('a flood of one error in many files', () => {
  test.each([
    ['a known compiler', (n) => `src/${word(n)}/index${n}.ts(3,1): error TS2304: Cannot find name 'log'.`, 0],
    ['an unknown linter', (n) => `ERROR missing licence header at src/${word(n)}/index${n}.ts:1`, 0],
    [
      'an unknown linter, long before the end',
      (n) => `ERROR missing licence header at src/${word(n)}/index${n}.ts:1`,
      3000,
    ],
  ])('lists the files, for %s', (_, error, linesAfter) => {
    const reply = excerptOf([times(450, error), noise(linesAfter)]);

    expect(new Set(reply.match(/src\/\w+\/index\d+\.ts/g)).size).toBeGreaterThanOrEqual(100);
    expectWithinBudget(reply);
  });
});

describe('with an unknown tool', () => {
  test('a runaway recursion shows its frames a few times only', () => {
    const frames = times(500, () => ['\tat R.f(R.java:3)', '\tat R.g(R.java:4)']);

    const reply = excerptOf([noise(900), 'Exception in thread "main" java.lang.StackOverflowError', frames]);

    expect(reply).toContain('StackOverflowError\n\tat R.f(R.java:3)\n\tat R.g(R.java:4)');
    expect(reply.match(/^\tat R/gm).length).toBeLessThan(12);
  });

  test("an error's dump is folded, and what follows it shows", () => {
    const dump = times(400, (n) => `    key${n}: { size: ${n} },`);
    const reply = excerptOf([
      'Error: status 422',
      '    at post (a.js:2:9) {',
      dump,
      "  reason: 'taken'",
      '}',
    ]);

    expect(reply).toContain("reason: 'taken'");
    expectWithinBudget(reply, 400);
  });

  test('a clear error is not padded out to the budget', () => {
    const reply = excerptOf([noise(3000), 'Error: no db', '    at open (src/db.js:3:1)', noise(3000)]);

    expect(reply).toContain('Error: no db\n    at open (src/db.js:3:1)');
    expectWithinBudget(reply, 500);
  });

  test.each(['api:test: ', '[1] ', 'api-1  | '])('a failure is followed within the lane %j', (prefix) => {
    const report = ['✗ rounds the tax', '    wanted 8', '    saw 7', '    at tax (src/tax.js:12:20)'];
    const other = (from, count) => times(count, (n) => `web:build: dist/${word(from + n)}.js 2 kB`);

    const reply = excerptOf([
      other(0, 300),
      report.map((line, n) => [prefix + line, ...other(n * 12, 12)]),
      other(0, 2000),
    ]);

    for (const line of report) expect(reply).toContain(prefix + line);
  });

  test("a CI job's echoed script and clean-up are not evidence", () => {
    const reply = excerptOf([
      '##[group]Run ./check.sh',
      times(30, (n) => `test -f ${word(n)} || echo "Error: ${word(n)} is missing"`),
      '##[endgroup]',
      noise(40),
      'db.yml: port 5432 is published, which policy forbids',
      '##[error]Process completed with exit code 1.',
      'Post job cleanup.',
      times(200, (n) => `[command]/usr/bin/git config --unset-all ${word(n)}.extraheader`),
    ]);

    expect(reply).toContain('port 5432 is published');
    expect(reply).not.toContain('is missing');
    expect(reply).not.toMatch(/^\[command\]/m);
  });
});
