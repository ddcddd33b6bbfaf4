import { describe, expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { replayer, times, word } from '../support/replay.js';
import { numberedLines } from '../support/replies.js';

const noise = (count) => times(count, (n) => `compiling module ${word(n)}`);
const buried = (lines, filler = noise(9000)) => [...filler, ...lines, ...filler];

describe('a failing command', () => {
  test('shows a coloured error in the middle, under its own line number', async () => {
    const numbers = times(9000, String);

    const reply = await replayer().replay(buried(['\x1b[31merror\x1b[m: boom'], numbers));

    expect(numberedLines(reply).shown.get(9001)).toBe('error: boom');
  });

  test('shows its last line after very long ones', async () => {
    const reply = await replayer().replay([...times(4, () => '0'.repeat(20_000)), 'LINK_FAILED']);

    expect(reply).toMatch(/\nLINK_FAILED\n$/);
  });

  test.each([0, 5000])(
    'shows every kind of error and counts the repeats, before %i more lines',
    async (after) => {
      const rare = {
        120: "TS2304: Cannot find name 'x'.",
        250: "TS1005: ';' expected.",
        380: 'TS2554: Expected 2 arguments.',
      };
      const common = (n) => `TS2322: Type '${word(n)}' is not assignable to type 'number'.`;
      const errors = times(500, (n) => `src/${word(n)}.ts(${n},1): error ${rare[n] ?? common(n)}`);

      const reply = await replayer().replay([...errors, ...noise(after)]);

      for (const text of [errors[0], ...Object.values(rare)]) expect(reply).toContain(text);
      expect(reply).toContain('[497 failures like this one, in src/');
      expectWithinBudget(reply);
    },
  );

  test('shows an error of another sort among thousands of different ones', async () => {
    const errors = (from) => times(1500, (n) => `ERROR ${word(from + n)} could not be reached`);

    const reply = await replayer().replay([...errors(0), 'panic: no db', ...errors(2000)]);

    expect(reply).toContain('panic: no db');
    expect(reply).toMatch(/\d in all like "ERROR \w+ could not be reached"/);
  });

  test('folds a flood of near-identical errors', async () => {
    const reply = await replayer().replay(
      buried(
        times(3000, (n) => `ERROR worker ${n} lost its lease`),
        noise(50),
      ),
    );

    expect(reply.match(/^ERROR worker/gm).length).toBeLessThan(10);
    expect(reply).toContain('3,000 in all');
  });

  test('shows the whole block of one failure among passing tests named for errors', async () => {
    const passing = times(
      20_000,
      (n) => `  ✓ reports Error: ${word(n)} failed with a fatal error (${n % 9}ms)`,
    );
    const block = [
      '  ✗ adds the tax',
      '    AssertionError: totals differ',
      '    - 85',
      '    + 90',
      '      at total (src/cart.js:12:3)',
    ];

    expect(await replayer().replay(buried(block, passing))).toContain(block.join('\n'));
  });

  test('names each of many different failures', async () => {
    const failures = times(25, (n) => [
      `FAIL cart > ${word(n + 100)}`,
      `AssertionError: expected ${n} to be ${n + 1}`,
      ...times(12, (depth) => `    at step (node_modules/runner/index.js:${depth}:1)`),
      ...noise(100),
    ]);

    const reply = await replayer().replay(failures);

    for (let n = 0; n < 25; n++) expect(reply).toContain(`${word(n + 100)}\nAssertionError: expected ${n} `);
  });

  test("keeps the root cause and the user's own frames of a deep trace", async () => {
    const frames = times(70, (n) => `\tat org.framework.${word(n)}.Proxy.invoke(Proxy.java:${n})`);
    const cause = ['Caused by: java.net.ConnectException: refused', '\tat com.shop.Db.open(Db.java:41)'];
    const trace = ['java.lang.IllegalStateException: no context', ...frames, ...frames, ...cause, ...frames];

    const reply = await replayer().replay(buried(trace));

    for (const line of [trace[0], ...cause]) expect(reply).toContain(line);
  });

  test('shows the exception that ends a long traceback, whatever its name', async () => {
    const frames = times(30, (n) => [
      `  File "/app/${word(n)}.py", line ${n}, in run`,
      `    ${word(n + 50)}()`,
    ]);
    const failures = times(6, (n) => [
      `ERROR: test_${word(n)}`,
      'Traceback (most recent call last):',
      ...frames,
      `shop.models.DoesNotExist: no ${word(n)}`,
      ...noise(20),
    ]);

    const reply = await replayer().replay([...noise(3000), ...failures]);

    for (let n = 0; n < 6; n++) expect(reply).toContain(`DoesNotExist: no ${word(n)}\n`);
  });

  test('shows the message of a numbered failure, even one that reads like a warning', async () => {
    const failures = times(60, (n) => [
      `${n + 1}) ${word(n)}`,
      `${word(n)}() is deprecated`,
      '',
      ...noise(9),
    ]);

    const reply = await replayer().replay([...noise(3000), ...failures]);

    expect(reply.match(/^\d+\) (\w+)\n\1\(\) is deprecated$/gm).length).toBeGreaterThan(20);
  });

  test.each([
    [
      'JSON',
      (n) => `{"level":"info","msg":"served ${word(n)}","error":null}`,
      '{"level":"error","msg":"disk gone"}',
    ],
    [
      'numeric JSON levels',
      (n) => `{"level":30,"msg":"served ${word(n)}"}`,
      '{"level":50,"msg":"disk gone"}',
    ],
    ['logfmt', (n) => `level=info msg="checked ${word(n)}" errors=0`, 'level=error msg="disk gone"'],
    ['counts of zero', (n) => `${word(n)}: 0 errors, 0 failed`, 'fatal: disk gone'],
    ['warnings', (n) => `${word(n)}.c:1:1: warning: ${word(n)} may fail`, 'b.c:2:2: error: disk gone'],
    [
      'file names',
      (n) => `copied src/errors/${word(n)}-error.ts`,
      'cp: cannot stat x: No such file or directory',
    ],
    ['colour alone', (n) => `checked ${word(n)}`, '\x1b[1;31mdisk gone\x1b[0m'],
  ])('is not fooled by %s', async (_, filler, error) => {
    const reply = await replayer().replay(buried([error], times(15_000, filler)));

    expect(reply).toContain(error.replace(/\x1b\[[\d;]*m/g, ''));
  });

  test('finds the error in output that is never saved', async () => {
    const reply = await replayer().replay(buried(['Error: no db'], noise(600)), 1, [
      '--sensitivity',
      'secret',
    ]);

    expect(reply).toContain('Error: no db');
    expect(reply).not.toContain('Full output');
  });

  test('points the hint at the part of a failure that did not fit', async () => {
    const diff = times(70, (n) => `  - ${word(n)} ${'differs from the snapshot '.repeat(6)}`);

    const reply = await replayer().replay(buried(['Error: snapshot mismatch', ...diff]));

    const offset = Number(/--offset (\d+)/.exec(reply)[1]);
    expect(offset).toBeGreaterThan(9001);
    expect(offset).toBeLessThanOrEqual(9071);
    expect(numberedLines(reply).shown.has(offset)).toBe(false);
  });

  test('shows the cause, between a step that may fail and a long clean-up', async () => {
    const allowed = times(40, (n) => `rm: cannot remove '${word(n)}': No such file or directory`);
    const cause = ['src/db.c:7:3: error: unknown type name', 'make: *** [Makefile:9: db.o] Error 1'];

    const reply = await replayer().replay([...allowed, ...buried(cause)]);

    expect(reply).toContain(cause.join('\n'));
  });

  test('shows whole lines, even in a small budget', async () => {
    const lines = times(400, (n) => `构建 🧪 compiling a rather long module name number ${n} of many`);
    const box = replayer();
    await box.replay(lines);

    expect(await box.replay(lines, 1, ['--budget', '220'])).toContain(`\n${lines.at(-1)}\n`);
  });

  test('gets a plain split with --head', async () => {
    expect(await replayer().replay(buried(['Error: no db']), 1, ['--head', '50'])).not.toContain('no db');
  });
});

describe('a successful command', () => {
  test('does not pick error words out of source code', async () => {
    const code = times(2000, (n) => [`function ${word(n)}() {`, '  return 1;', '}']);

    expect(await replayer().replay(buried(["  log('error: no db');"], code), 0)).not.toContain('no db');
  });
});
