import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { numberedLines, savedPath } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const digest = (seed) => createHash('sha512').update(String(seed)).digest();
const characters = (seed, first, count) =>
  Array.from({ length: 30 }, (_, at) =>
    String.fromCodePoint(first + (digest(seed).readUInt16LE(at * 2) % count)),
  ).join('');

test('gives the status, the counts, the path and a hint, then about 65% head and 35% tail', async () => {
  const { stdout } = await sandbox().spill(['--', 'seq', '100001', '150000']);
  const { shown, omitted } = numberedLines(stdout);
  const [status, path, hint] = stdout.split('\n');
  expect(status).toMatch(/^\[spill: exit 0 after [\d.]+s\. .* 50,000 lines, ~342KB\./);
  expect(status).toContain(`${shown.size} are below; ${omitted.toLocaleString('en')} are not.]`);
  expect(path).toMatch(/^Full output: \/.*\.txt$/);
  expect(shown.size + omitted).toBe(50000);
  for (const [number, text] of shown) expect(text).toBe(String(100000 + number));
  const headLines = [...shown.keys()].filter((number) => number < 25000).length;
  expect(headLines / shown.size).toBeCloseTo(0.65, 1);
  expect(hint).toMatch(new RegExp(`\`spill read \\w+ --offset ${headLines + 1}\``));
});

test('--json gives the same as data', async () => {
  const result = await sandbox().spill(['--json', '-c', 'seq 50000; exit 3']);
  const reply = JSON.parse(result.stdout);
  expect(result.exitCode).toBe(3);
  expect(reply).toMatchObject({
    spilled: true,
    exitCode: 3,
    lines: 50000,
    bytes: 288894,
    path: expect.stringMatching(/\.txt$/),
  });
  expect(reply.shownLines + reply.omittedLines).toBe(50000);
  expect(reply.parts.at(-1).lines.at(-1)).toBe('50000');
  const small = JSON.parse((await sandbox().spill(['--json', 'echo', 'hi'])).stdout);
  expect(small).toMatchObject({ spilled: false, exitCode: 0, text: 'hi\n', path: null });
});

describe('the budget', () => {
  test.each([
    [['--budget', '100'], 100],
    [['--budget', '0.5k'], 500],
    [['--context', '40,000'], 10_000],
    [['--context', '1000'], 2000],
    [['--context', '200k', '--budget', '1000'], 1000],
  ])('%j is %i tokens', async (flags, tokens) => {
    const { stdout } = await sandbox().spill([...flags, 'seq', '50000']);
    expectWithinBudget(stdout, tokens);
    expect(() => expectWithinBudget(stdout, tokens * 0.7)).toThrow();
  });

  test('--threshold lets more through, and leaves the excerpt its size', async () => {
    const box = sandbox({ SPILL_THRESHOLD: '20k' });
    expect(savedPath((await box.spill(['seq', '5000'])).stdout)).toBeUndefined();
    expectWithinBudget((await box.spill(['seq', '50000'])).stdout);
  });

  test.each(
    Object.entries({
      hashes: (seed) => digest(seed).toString('hex'),
      base64: (seed) => digest(seed).toString('base64'),
      numbers: (seed) => [0, 4, 8].map((at) => String(digest(seed).readUInt32LE(at)).padStart(14)).join(' '),
      letters: (seed) => characters(seed, 0x61, 26),
      CJK: (seed) => characters(seed, 0x4e00, 0x5000),
      emoji: (seed) => characters(seed, 0x1f300, 0x300),
    }),
  )('holds for %s, whether it passes or spills', async (_, line) => {
    const box = sandbox();
    for (const count of [55, 3000]) {
      const input = Array.from({ length: count }, (_, seed) => line(seed)).join('\n');
      expectWithinBudget((await box.spill([], { input })).stdout);
    }
  });
});

describe('awkward output', () => {
  test('long lines do not crowd out the last one', async () => {
    const { stdout } = await sandbox().spill([
      '-c',
      'for i in 1 2 3 4; do printf "%020000d\\n" 0; done; echo LINK_FAILED; exit 1',
    ]);
    expect(stdout).toMatch(/\nLINK_FAILED\n$/);
    expectWithinBudget(stdout);
  });

  test('one long line shows both ends and the exact range between, in whole characters', async () => {
    const input = `a${'🧪'.repeat(40000)}z`;
    const { stdout } = await sandbox().spill([], { input });
    const [, head, first, last, tail] = /\n(a🧪+)\[… bytes (\d+)-(\d+) omitted …\](🧪+z)\n$/u.exec(stdout);
    expect([Number(first), Number(last) + 1]).toEqual([
      Buffer.byteLength(head),
      160002 - Buffer.byteLength(tail),
    ]);
    expectWithinBudget(stdout);
  });

  test('binary is described, not printed', async () => {
    const input = Buffer.concat(Array.from({ length: 1600 }, (_, seed) => digest(seed)));
    const { stdout } = await sandbox().spill([], { input });
    expect(stdout).toMatch(/^\[spill: .*binary, ~100KB.*\nFull output: .*\n$/);
  });

  test('one NUL does not make a log binary', async () => {
    const { stdout } = await sandbox().spill(['-c', String.raw`printf 'a\000b\n'; seq 9000`]);
    expect(numberedLines(stdout).shown.get(1)).toBe('a^@b');
  });

  test('a redrawn line shows its last frame', async () => {
    const line = String.raw`for i in $(seq 9000); do printf "\rstep %s" $i; done; printf "\r\ndone\r\n"`;
    expect([...numberedLines((await sandbox().spill(['-c', line])).stdout).shown.values()]).toEqual([
      'step 9000',
      'done',
    ]);
  });

  test('a log whose only line ends are CR gets a message that names the cause', async () => {
    expect((await sandbox().sh(String.raw`seq 9000 | tr '\n' '\r' | spill`)).stdout).toContain(
      'carriage returns',
    );
  });
});

test.each([0, 1])('an output that ends with %i gives the same lines whatever its id', async (exitCode) => {
  const box = sandbox();
  const word = (n) => (n * 7919).toString(36).replace(/\d/g, (digit) => 'aeiouyhrst'[digit]);
  const log = Array.from({ length: 3000 }, (_, n) =>
    n % 40 ? `step ${word(n)} took ${n}ms` : `src/${word(n)}.c:${n}: error: ${word(n * 3)} ${word(n * 7)}`,
  );
  box.write('log', `${log.join('\n')}\n`);

  const shown = await Promise.all(
    ['a', 'zq9xw7', '111111', 'a-longer-id'].map(async (id) => {
      const options = ['--json', '--call', id, '--session', `s${id}`];
      const { stdout } = await box.spill([...options, '-c', `cat log; exit ${exitCode}`]);
      return JSON.parse(stdout).parts.map(({ kind, first, last }) => `${kind} ${first}-${last}`);
    }),
  );

  expect(shown[0].length).toBeGreaterThan(1);
  for (const parts of shown) expect(parts).toEqual(shown[0]);
});

test('a saved output that is shown whole gets no hint', async () => {
  const box = sandbox();
  await box.spill(['--call', 'tiny', '--', 'echo', 'hi']);

  const { stdout } = await box.spill(['show', 'tiny']);

  expect(stdout).toMatch(/Nothing is left out\.\]\nFull output: .*\n(?:\[spill: .*\n)*\nhi\n$/);
});

test('a command that dies without a word shows its last lines, though they are all alike', async () => {
  const { stdout } = await sandbox().spill(['-c', "seq 9000 | sed 's/^/imported record /'; exit 1"]);

  expect(stdout).toMatch(/imported record 8996\n(?:imported record \d+\n){4}$/);
});
