import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { composeExcerpt } from '../../src/excerpt/compose.js';
import { isContent } from '../../src/excerpt/routine/kind-of-output.js';
import { latestRound } from '../../src/excerpt/routine/rounds.js';
import { excerpt } from '../../src/index.js';
import { View } from '../../src/text/view.js';
import { expectWithinBudget } from '../support/budget.js';
import { times, word } from '../support/replay.js';
import { sandbox } from '../support/sandbox.js';

const textOf = (lines) => `${lines.join('\n')}\n`;
async function replyTo(lines, exitCode) {
  const reply = await excerpt(textOf(lines), { exitCode, sensitivity: 'secret', dir: '/nonexistent' });
  expectWithinBudget(reply.text);
  return reply;
}

const ROUTINES = [
  (n) => `CC obj/${word(n)}_${n}.o`,
  (n) => `  ✓ ${times(2 + (n % 6), (at) => word(n * 7 + at)).join(' ')}`,
  (n) => `Setting up ${word(n)} image layer ${n}`,
  (n) => `${n}`,
  (n) => `2027-01-02 10:${n % 60}:00 INFO ${['served', 'cached', 'sent'][n % 3]} ${word(n)} in ${n % 90} ms`,
  (n) => `\x1b[32m正在编译\x1b[0m 模块${n}`,
  (n) => `api:build: ${word(n % 40)} ${word(n % 37)} ${word(n % 31)} is ready`,
  (n) => `{"level":"info","msg":"served","user":"${word(n)}","ms":${n % 300}}`,
];
const LONE_LINES = [
  'Killed',
  'No space left on device',
  'something odd happened',
  '磁盘已满',
  'Datei fehlt: a.txt',
];

test('one line of a shape of its own, anywhere in up to 200,000 routine lines, is shown', async () => {
  const cases = fc.tuple(
    fc.nat(ROUTINES.length - 1),
    fc.constantFrom(...LONE_LINES),
    fc.integer({ min: 3000, max: 12_000 }),
    fc.double({ min: 0, max: 1, noNaN: true }),
    fc.constantFrom(0, 1, undefined),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([routine, lone, count, place, exitCode]) => {
      const lines = times(count, ROUTINES[routine]);
      lines.splice(Math.round(place * count), 0, lone);
      expect((await replyTo(lines, exitCode)).text).toContain(`\n${lone}\n`);
    }),
    { seed: 13, numRuns: Number(process.env.RUNS ?? 30), examples: [[[2, 'Killed', 200_000, 0.4, 1]]] },
  );
});

describe('passing tests and builds', () => {
  const passing = times(3000, (n) => `    ✓ reports an error for ${word(n)}`);

  test('cost a few lines, and show the total', async () => {
    const { text, shownLines } = await replyTo([...passing, '', '  3000 passing (6s)', ''], 0);
    expect(text).toContain('3000 passing');
    expect(shownLines).toBeLessThan(8);
  });

  test('say what their markers fold', async () => {
    const { text } = await replyTo([...times(3000, ROUTINES[0]), 'LD app'], 0);
    expect(text).toMatch(/\[… lines 1-(299\d) omitted; 2,99\d like "CC obj\/g_0.o" …\]/);
  });

  test('keep a warning', async () => {
    const warning = '(node:7) DeprecationWarning: punycode is deprecated';
    expect((await replyTo([...passing, warning, ...passing, '6000 passing'], 0)).text).toContain(warning);
  });

  test('keep a lone line on stderr, even one that looks like the rest', async () => {
    const { stdout, stderr } = await sandbox().spill([
      '-c',
      'seq 9000; sleep 0.1; echo 31337 >&2; sleep 0.1; seq 9000',
    ]);
    expect(stdout + stderr).toContain('\n31337\n');
  });

  test('show only the last frame of a redrawn display', async () => {
    const frame = (n) =>
      times(4, (row) => `${n && !row ? '\x1b[4A' : ''}${word(row)} ${n < 399 ? `at ${n}kB` : 'pulled'}`);
    const { text } = await replyTo(['Pulling 4 images', ...times(400, frame), 'ready'], 0);
    expect(text).toMatch(/were drawn over …\]\ng pulled\nh pulled\nj pulled\nk pulled\nready\n$/);
    expect(text).not.toContain('kB');
  });

  test('show all of the display in which a CI job breaks off', async () => {
    const frame = (n) => times(9, (row) => `${n && !row ? '\x1b[9A' : ''}layer ${row} at ${n}kB`);
    const { text } = await replyTo(
      ['\x1b_bk;t=1767323045000\x07~~~ Running commands', ...times(400, frame)],
      0,
    );
    expect(text).toContain('cut off');
    expect(text).toContain('layer 0 at 399kB');
  });
});

test("a service's log is mapped: its shapes with counts, a rare value, and its tail", async () => {
  const request = (n) =>
    `::1 - - [04/Jan/2027:14:38:46] "GET /${word(n)} HTTP/1.1" ${n >= 900 && n < 940 ? 502 : 200} ${n}`;
  const lines = times(5000, request);
  const { text, shownLines } = await replyTo(lines, 0);
  expect(text).toContain(`[4,960 lines like this one]\n${lines[0]}\n`);
  expect(text).toContain(`[40 lines like this one]\n${lines[900]}\n`);
  expect(text).toContain(lines.at(-1));
  expect(shownLines).toBeLessThan(15);
});

test('a printed CI log shows its failed step, although the status is 0', async () => {
  const step = [
    '##[group]Run ./check.sh',
    'db.yml: port 5432 is published',
    '##[error]Process completed with exit code 1.',
  ];
  const lines = [...times(300, ROUTINES[2]), ...step, ...times(80, (n) => `git config --unset ${word(n)}`)];
  const { text } = await replyTo(
    lines.map((line) => `2027-01-02T10:00:00.1234567Z ${line}`),
    0,
  );
  expect(text).toContain(step.slice(1).join('\n'));
});

test('in a huge line, the part that reports an error is shown', async () => {
  const rows = times(3000, (id) => ({ id, error: id === 1500 ? 'quota is used up' : null }));
  for (const exitCode of [0, 1])
    expect((await replyTo([JSON.stringify(rows)], exitCode)).text).toContain(
      '{"id":1500,"error":"quota is used up"}',
    );
});

describe('content', () => {
  test.each([
    ['CSV', (n) => `${n},${word(n)},${n % 7}`, 100],
    ['CSV with times and levels', (n) => `2027-01-02 10:00:00,INFO,${n}`, 80],
    ['a table with times and levels', (n) => (n === 1 ? '---+---+---' : ` ${n} | 10:00:00 | INFO`), 80],
    ['records with a level', (n) => `{"id":${n},"level":"beginner"}`, 80],
    ['a listing by time', (n) => `2027-01-02 10:00:00 ${n} ${word(n)}`, 80],
    ['prose', (n) => `Building the ${word(n)} took ten years.\nThe ${word(n)} failed.`, 100],
    ['source code', (n) => `function ${word(n)}() {\n  log('3 tests failed');\n}`, 100],
    [
      'code that is mostly comments',
      (n) => `# Raises ERROR\n# for ${word(n)}\n# Error: no\n# or nil\n  rescue ParseError\nend`,
      100,
    ],
    ['a manual page', (n) => `ERROR: ${word(n)}\n.TP\n.B ${word(n)}`, 100],
    ['numbered matches in a log', (n) => `${n * 2 + 1}:test_cart.py::test_${word(n)} PASSED`, 80],
  ])('%s fills the budget', async (_, line, minLines) => {
    const lines = times(9000, line);
    expect(isContent(View.of(textOf(lines)), { state: 'exited', exitCode: 0 })).toBe(true);
    for (const exitCode of [0, undefined])
      expect((await replyTo(lines, exitCode)).shownLines).toBeGreaterThan(minLines);
  });

  const source = times(900, (n) => `def ${word(n)}(self):\n    return ${n}`);

  test('source code that ends in an error message is still outlined', async () => {
    const { text } = await replyTo([...source, "    self.exit(2, '%s: error: %s' % args)"], 0);
    expect(text).toContain('outline of 900 definitions');
  });

  test('is kept when passing tests follow it', async () => {
    const passing = times(900, (n) => `  ✓ adds ${word(n)}`);
    const { text } = await replyTo([...source.slice(0, 60), ...passing, '', '  900 passing (6s)', ''], 0);
    expect(text).toContain(source[59]);
    expect(text).toContain('900 passing');
  });

  test('a manual that quotes a report has no failures', async () => {
    const prose = times(300, (n) => `This is how you would go about testing the ${word(n)} of a cart.`);
    const reply = await replyTo([...prose, '1..2', 'ok 1', 'not ok 2 - adds', ...prose], 0);
    expect(reply.failures).toEqual([]);
    expect(reply.shownLines).toBeGreaterThan(80);
  });

  test('is outlined although its command failed', async () => {
    const missing = 'cat: tax.py: No such file or directory';
    const { text } = await replyTo([...source, missing], 1);
    expect(text).toContain('outline of 900 definitions');
    expect(text).toContain(missing);
    const diff = times(
      300,
      (n) => `diff --git a/${n}.c b/${n}.c\n--- a/${n}.c\n+++ b/${n}.c\n@@ -1 +1 @@\n-ok\n+error: no`,
    );
    expect((await replyTo(diff, 1)).text).toContain('outline of 300 file diffs');
  });

  test('an error amid the code that a failed command printed is shown', async () => {
    const { text } = await replyTo([...source, 'SyntaxError: bad indent', ...source], 1);
    expect(text).toContain('SyntaxError: bad indent');
  });

  test('a build log is not content', () => {
    expect(isContent(View.of(textOf(times(900, ROUTINES[0]))), { state: 'exited', exitCode: 0 })).toBe(false);
  });
});

test.each([
  ['tsc', '10:00:01 - File change detected. Starting incremental compilation...'],
  ['vitest', '\x1b[7m RERUN \x1b[0m src/cart.ts x1'],
  ['nodemon', '[nodemon] restarting due to changes...'],
  ['cargo watch', "[Running 'cargo test']"],
  ['a cleared screen', '\x1b[2J\x1b[Hstarting'],
])('the latest round of %s starts at its last opening line', (_, opening) => {
  expect(latestRound(View.of(textOf(['a', opening, 'b', opening, 'c'])))).toEqual({ first: 4, last: 5 });
  expect(latestRound(View.of(textOf([opening, 'b'])))).toBeUndefined();
});

test("jest's latest round is the one after the last but one ending, until another has results", () => {
  const round = ['FAIL a.test.js', 'Ran all test suites.'];
  expect(latestRound(View.of(textOf([...round, ...round, ''])))?.first).toBe(3);
  expect(latestRound(View.of(textOf([...round, ...round, 'PASS a.test.js'])))?.first).toBe(5);
});

test('grep --group keeps a rare value apart, and evenly spread ones together', async () => {
  const box = sandbox();
  const log = times(3000, (n) => `worker ${n % 4} GET /a ${n >= 900 && n < 940 ? 502 : 200} ${n}`);
  await box.spill([], { input: textOf(log) });
  const { stdout } = await box.spill(['grep', '--group', 'GET']);
  expect(stdout).toContain(`2,960× lines 1-3000: ${log[0]}\n40× lines 901-940: ${log[900]}\n`);
});

test('says so when an output is too large to be read whole, and still searches its end', async () => {
  const routine = "yes 'INFO served one more request, and all is well' | head -n";
  const { stdout } = await sandbox().spill([
    '-c',
    `${routine} 1600000; echo ERROR gateway down; ${routine} 9000`,
  ]);
  expect(stdout).toContain('\nERROR gateway down\n');
  expect(stdout).toContain('only the first 64MB were read');
  expectWithinBudget(stdout);
});

test("a running watcher's excerpt is about its latest round", () => {
  const old = times(
    400,
    (n) => `src/a.ts(${n + 1},1): error TS2322: Type 'string' is not assignable to type 'number'.`,
  );
  const latest = [
    '10:00:09 - File change detected. Starting incremental compilation...',
    '',
    '10:00:09 - Found 0 errors.',
  ];
  const { text } = composeExcerpt({
    view: View.of(textOf([...old, '10:00:01 - Found 400 errors. Watching for file changes.', ...latest])),
    outcome: { state: 'running', exitCode: null },
    provenance: { producerTrustClass: 'first-party-built-in' },
    notes: [],
    budgetTokens: 2000,
  });
  expect(text).toContain(`the latest round starts at line 402 …]\n${latest.join('\n')}\n`);
  expect(text).not.toContain('TS2322');
});

test('a step that failed shows, although a later one made the status 0', async () => {
  const failed = ['src/db.c:7:3: error: unknown type name', 'make: *** [Makefile:9: db.o] Error 1'];
  const { text } = await replyTo([...times(400, ROUTINES[0]), ...failed, ...times(400, ROUTINES[2])], 0);
  expect(text).toMatch(/^\[spill: exit 0/);
  expect(text).toContain(failed.join('\n'));
});
