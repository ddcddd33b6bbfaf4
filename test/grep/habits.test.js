import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asBasicPatterns } from '../../src/grep/basic-pattern.ts';
import { save } from '../support/reading.js';
import { sandbox } from '../support/sandbox.js';

const LOG = 'one\ntwo\nerror in foo(bar)\nFAILED\ncall f(\nlast\n';
const NOTE = "read as plain grep's";

async function grepIn(log, line) {
  const box = sandbox();
  await save(box, log);
  return box.sh(`spill grep ${line}`);
}

test.each([
  ["'error\\|FAILED'", /^3:error in foo\(bar\)\n4:FAILED$/m],
  ["'foo(bar)'", /^3:/m],
  ["'f('", /^5:call f\($/m],
  ["--group 'error\\|FAILED'", /2 matching lines in 2 patterns/],
  ["-o 'o\\{2\\}'", /^3:oo$/m],
  ["--offset 4 'error\\|FAILED'", /1 matching line from line 4/],
])('%s is answered as plain grep would, and says so', async (line, answer) => {
  const { stdout, exitCode } = await grepIn(LOG, line);

  expect(exitCode).toBe(0);
  expect(stdout).toMatch(answer);
  expect(stdout).toContain(NOTE);
});

test.each([
  ["-c 'error\\|FAILED'", '2\n'],
  ["-vc 'error\\|FAILED'", '4\n'],
  ["-q 'error\\|FAILED'", ''],
])('%s keeps stdout for the answer, and says so on stderr', async (line, stdout) => {
  expect(await grepIn(LOG, line)).toMatchObject({
    exitCode: 0,
    stdout,
    stderr: expect.stringContaining(NOTE),
  });
});

test.each(['-E', '-P', '-F'])('%s turns that off', async (flag) => {
  expect(await grepIn(LOG, `${flag} -c 'error\\|FAILED'`)).toMatchObject({ exitCode: 1, stdout: '0\n' });
});

test('the documented reading wins wherever it matches, on a later page too', async () => {
  const log = 'a|b\na\nb\n';

  expect((await grepIn(log, "-c 'a\\|b'")).stdout).toBe('1\n');
  expect((await grepIn(log, "-c --offset 2 'a\\|b'")).stdout).toBe('0\n');
});

test('--context counts lines', async () => {
  expect((await grepIn(LOG, '--context=1 FAILED')).stdout).toMatch(/^3-error.*\n4:FAILED\n5-call/m);
});

const hasGnuGrep = String(spawnSync('grep', ['--version']).stdout).includes('GNU');

test.runIf(hasGnuGrep)('a basic pattern selects the lines that GNU grep does', () => {
  const lines = ['a', 'ab', 'aab', 'a|b', '(a)', 'a+', '*a', 'a$b', 'a^b', 'b?', 'a{2}', ''];
  const atom = fc.constantFrom('a', 'b', 'a*', 'a\\+', 'b\\?', 'a\\{2\\}', '\\(ab\\)', '[a|]', ...'()|+?{}');
  const branch = fc.tuple(
    fc.constantFrom('', '^', '*'),
    atom,
    fc.constantFrom('', '$b', '^b'),
    fc.option(atom, { nil: '' }),
  );
  const pattern = fc.array(
    branch.map((words) => words.join('')),
    { minLength: 1, maxLength: 2 },
  );
  fc.assert(
    fc.property(pattern, (branches) => {
      const basic = branches.join('\\|');
      const [translated] = asBasicPatterns([basic], {}) ?? [basic];
      const { stdout } = spawnSync('grep', ['-e', basic], {
        input: `${lines.join('\n')}\n`,
        encoding: 'utf8',
      });

      expect(lines.filter((line) => new RegExp(translated).test(line))).toEqual(
        stdout.split('\n').slice(0, -1),
      );
    }),
  );
});
