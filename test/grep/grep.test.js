import { expect, test } from 'vitest';
import { grep } from '../../src/api/grep.ts';
import { expectWithinBudget } from '../support/budget.js';
import { bodyOf, follow, followInShell, nextCommand, save } from '../support/reading.js';
import { seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const LOG = 'alpha one\nBeta two\nalphabet\n-v a.c\nabc\n\ngamma 12 34\nalpha\n';

test.each([
  ['alpha'],
  ["-i -E 'beta|GAMMA'"],
  ['-F a.c'],
  ['-w alpha'],
  ['-x alpha'],
  ['-v a'],
  ["-o '[0-9]+' -E"],
  ['-e -v -e abc'],
  ['-m 2 alpha'],
  ['-A1 -B 1 -e Beta -e 12'],
  ['-niC1 ALPHA'],
  ['absent'],
])('grep %s agrees with the real grep', async (options) => {
  const box = sandbox();
  box.write('log', LOG);
  await save(box, LOG);

  const [ours, real] = await Promise.all([box.sh(`spill grep ${options}`), box.sh(`grep -n ${options} log`)]);

  expect(ours.stdout.replace(/^\[spill: .*\n/, '')).toBe(real.stdout);
  expect(ours.exitCode).toBe(real.exitCode);
});

test('-c prints the bare number and -q nothing', async () => {
  const box = sandbox();
  await save(box, LOG);

  const { stdout } = await box.sh(
    'spill grep -c alpha; spill grep -c zeta; echo $?; spill grep -q abc --color=auto; echo $?',
  );

  expect(stdout).toBe('3\n0\n1\n0\n');
});

test('it searches the cleaned view', async () => {
  const box = sandbox();
  await save(
    box,
    `${seq(9000)}\x1b[31merror\x1b[m: boom\r\nhidden\rshown\nnul \0 here\n2026-01-02T10:00:00.1234567Z step\n`,
  );

  const { stdout } = await box.spill(['grep', 'error: boom$|hidden|here|^step']);

  expect(bodyOf(stdout)).toEqual(['9001:error: boom', '9003:nul ^@ here', '9004:step']);
});

test.each([
  ['plain throughout', '', 'fatal', 1],
  ['coloured only at its end', '', 'fa\x1b[1mtal', 1],
  ['coloured', '\x1b[1m', 'fa\x1b[1mtal', 1],
  ['coloured, with a backspace', '\x1b[1m', 'fax\btal', 1],
  ['coloured, with a match that is drawn over', '\x1b[1m', 'fatal\rfine', 0],
])('a big log that is %s gives the same answer', async (_name, first, last, count) => {
  const box = sandbox();
  const { call } = await save(box, `${first}${`${'all is well '.repeat(9)}\n`.repeat(40_000)}${last}\n`);

  const result = await grep('fatal|panic', call, { env: box.env });

  expect(result.matches).toEqual(count ? [{ line: 40_001, text: 'fatal' }] : []);
  expect((await grep('fatal', call, { env: box.env, count: true })).count).toBe(count);
});

test('many matches are bounded and counted, and the next pages work as printed', async () => {
  const box = sandbox();
  await save(box, "-it's $x\nother\n".repeat(300));
  const files = box.storeFiles();

  const pages = await followInShell(box, `spill grep -F -m 150 --budget 500 -e "-it's \\$x"`);

  for (const page of pages) expectWithinBudget(page, 500);
  expect(pages[0]).toContain(`${150 - bodyOf(pages[0]).length} more matching lines`);
  expect(pages.flatMap(bodyOf)).toEqual(
    Array.from({ length: 150 }, (_, index) => `${index * 2 + 1}:-it's $x`),
  );
  expect(box.storeFiles()).toEqual(files);
});

test.each([100_000, 524_285, 1_500_000])(
  'each match after %i bytes of one line gets a window and its offset',
  async (gap) => {
    const box = sandbox();
    const text = `first\n${['', '\x1b[1m', ''].map((colour) => `${'0'.repeat(gap)}${colour}NEEDLE`).join('')}000\nNEEDLE\n`;
    const { call } = await save(box, text);

    const { matches, count } = await grep('NEEDLE', call, { env: box.env });

    const offsets = [...text.matchAll(/NEEDLE/g)].map(({ index }) => index);
    expect(count).toBe(2);
    expect(matches.map(({ line, byteOffset }) => [line, byteOffset])).toEqual([
      ...offsets.slice(0, 3).map((offset) => [2, offset]),
      [3, undefined],
    ]);
    expect(matches[0].text).toMatch(/^…0{100}NEEDLE0{100}…$/);
  },
);

test('the cuts in a huge line are not taken for its ends', async () => {
  const box = sandbox();
  const { call } = await save(box, `a${'0'.repeat(2e6)}z\nshort\n`);
  const count = async (pattern, options) =>
    (await grep(pattern, call, { env: box.env, count: true, ...options })).count;

  expect([await count('^0'), await count('0$'), await count('^a0'), await count('0z$')]).toEqual([
    0, 0, 1, 1,
  ]);
  expect([await count('0', { invertMatch: true }), await count('(0+)+X$'), await count('')]).toEqual([
    1, 0, 2,
  ]);
});

test('the matches of one line are paged, each once', async () => {
  const box = sandbox();
  const ids = Array.from({ length: 400 }, (_, index) => `id${index}`);
  const { call } = await save(box, ids.join(' '.repeat(4000)));

  const pages = await follow(box, `spill grep -o id[0-9]+ ${call} --budget 500`);

  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ matches }) => matches.map(({ text }) => text))).toEqual(ids);
});

test('--group counts every kind, with its first and last lines', async () => {
  const box = sandbox();
  const timeouts = Array.from({ length: 497 }, (_, index) => `ERROR timeout after ${index}ms\n`).join('');
  await save(box, `ERROR disk full\n${timeouts}ok\nERROR no db 1\nERROR no db 2\n`);

  const { stdout } = await box.spill(['grep', '--group', 'ERROR']);

  expect(stdout.split('\n').slice(1, -1)).toEqual([
    '497× lines 2-498: ERROR timeout after 0ms',
    '2× lines 500-501: ERROR no db 1',
    '1× line 1: ERROR disk full',
  ]);
});

test('groups are paged', async () => {
  const box = sandbox();
  const words = Array.from({ length: 60 }, (_, index) => `warn ${'x'.repeat(index + 1)}`);
  const { call } = await save(box, words.join('\n'));

  const pages = await follow(box, `spill grep --group warn ${call} --budget 400`);

  for (const page of pages) expectWithinBudget(page.text, 400);
  expect(pages.flatMap(({ groups }) => groups.map(({ example }) => example))).toEqual(words);
});

test('a pattern with control characters is not printed back', async () => {
  const box = sandbox();
  await save(box, seq(9000));

  const { stdout } = await box.spill(['grep', '1|\x1b]0;title\x07']);

  expect(stdout).not.toContain('\x1b');
  expect(nextCommand(stdout)).toMatch(/^the same search with --offset \d+$/);
});

test.each([
  ["'a('", /not valid: unclosed group.*-F/],
  ["'(?=a)'", /not valid: look-around/],
  ["'a\\nb'", /not valid.*one line/],
  ['run1 alpha', /pattern comes first.*spill grep alpha run1/],
  ['-r alpha .', /spill show.*spill -- grep/],
  ['-m many alpha', /-m needs a whole number/],
  ['', /needs a pattern/],
])('grep %s is refused', async (options, message) => {
  const box = sandbox();
  await save(box, LOG, { call: 'run1' });

  expect(await box.sh(`spill grep ${options}`)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('a match as long as its line shows its start, and paging goes on to the next line', async () => {
  const box = sandbox();
  const { call } = await save(box, `${'测'.repeat(50_000)}\n`.repeat(12));

  const pages = await follow(box, `spill grep .+ ${call} --budget 1000`);

  const rows = pages.flatMap(({ matches }) => matches);
  expect(rows.map(({ byteOffset }) => byteOffset)).toEqual(
    Array.from({ length: 12 }, (_, index) => index * 150_001),
  );
  expect(rows[0].text).toMatch(/^测+…$/);
});

test.runIf(process.platform === 'linux')(
  'matches are coloured on a terminal, unless NO_COLOR is set',
  async () => {
    const box = sandbox({ TERM: 'xterm' });
    await save(box, LOG);
    const onTerminal = async (env) =>
      (await box.sh(`script -qec 'spill grep two' /dev/null`, { env })).stdout;

    expect(await onTerminal({})).toContain('Beta \x1b[31m\x1b[1mtwo');
    expect(await onTerminal({ NO_COLOR: '1' })).toContain('\n2:Beta two');
  },
);
