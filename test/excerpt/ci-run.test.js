import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { show } from '../../src/index.ts';
import { expectWithinBudget } from '../support/budget.js';
import { FAILING_TESTS, HARMLESS_ERROR, JOB_LOGS, NOISE } from '../support/ci-logs.js';
import { recording } from '../support/replay.js';
import { sandbox } from '../support/sandbox.js';
import { zipOf } from '../support/zip.js';

const github = JOB_LOGS['GitHub Actions'];
const bodyOf = (reply) => reply.slice(reply.indexOf('\n\n'));

async function shown(log, options) {
  const box = sandbox();
  return (await show(box.write('log', log), { env: box.env, ...options })).text;
}

describe.each(Object.entries(JOB_LOGS))('%s', (runner, logOf) => {
  test('a failed job gives its step, status and cause, and nothing from other steps', async () => {
    const reply = await shown(
      logOf([...NOISE, 'db.yml: port 5432 is published, which policy forbids'], 'failed'),
    );

    expect(reply).toMatch(/^\[spill: CI job failed[\s\S]*in step "(?:Run )?npm test", exit 3/);
    expect(reply).toContain('port 5432 is published');
    for (const distraction of [HARMLESS_ERROR, 'x is missing']) expect(reply).not.toContain(distraction);
  });

  test.each(['passed', 'cancelled'])('a job that was %s says so in a few lines', async (ending) => {
    const reply = await shown(logOf(NOISE, ending));

    expect(reply).toContain(`[spill: CI job ${ending}.`);
    expect(reply).not.toContain(HARMLESS_ERROR);
    expectWithinBudget(reply, 300);
  });

  test('a log that is cut off is never called green', async () => {
    const lines = logOf(NOISE, 'passed').split('\n');
    // Buildkite has no last word, so its last hook is the latest place at which a cut can be seen.
    const nearEnd = lines.length - (runner === 'Buildkite' ? 12 : 3);
    for (const kept of [20, 700, nearEnd])
      expect(await shown(lines.slice(0, kept).join('\n'))).toMatch(/^\[spill: CI job, cut off/);
  });
});

test('an action that fails gives only an error, and that is enough', async () => {
  const log = github([], 'passed').replace(/.*Post job/, (line) =>
    ['##[group]Run a/upload@v4', 'with:', '##[endgroup]', '##[error]No files were found', '']
      .join('\n')
      .concat(line),
  );

  expect(await shown(log)).toMatch(/in step "Run a\/upload@v4"[\s\S]*No files were found/);
});

const RUN = {
  lint: github(NOISE, 'passed'),
  'test 🐧 (20)': github(FAILING_TESTS, 'failed'),
  'test 🐧 (22)': github([...NOISE, ...FAILING_TESTS], 'failed'),
  build: github(['src/main.c:12:5: error: no member named total'], 'failed'),
  e2e: github(NOISE, 'cancelled'),
};

/** The files of GitHub's archive: each job whole, and again by step. */
function archiveFiles(encode = (log) => log) {
  return Object.fromEntries(
    Object.entries(RUN).flatMap(([name, log], at) => [
      [`${at}_${name}.txt`, encode(log)],
      [`${name}/1_Set up job.txt`, encode(log)],
      [`${name}/system.txt`, 'Waiting for a runner'],
    ]),
  );
}

function expectTheRun(reply) {
  expect(reply).toMatch(/^\[spill: CI run of 5 jobs, 3 failed, 1 cancelled, 1 passed/);
  expect(bodyOf(reply)).toMatch(
    /^\n\n\[failed in the same way: ".*\(20\).*", ".*\(22\).*"; in step ".*", exit 3, 3 failures.*\n\[failed: "build.*\n\[cancelled: "e2e.*\n\[passed: "lint/,
  );
  expect(reply.match(/expected 90 to deeply equal 85/g)).toHaveLength(1);
  expect(reply).toContain('no member named total');
  expectWithinBudget(reply, 1400);
}

describe('a whole run', () => {
  test("from GitHub's archive: each job once, and the readers work on it", async () => {
    const box = sandbox();
    box.write('logs.zip', zipOf(archiveFiles()));

    expectTheRun((await box.spill(['show', 'logs.zip'])).stdout);
    expect((await box.spill(['grep', '-c', 'no member named'])).stdout).toBe('1\n');
    const { failures } = JSON.parse((await box.spill(['failures', '--json'])).stdout);
    expect(failures).toHaveLength(7);
    expect((await box.sh(failures.at(-1).open)).stdout).toContain('no member named total');
  });

  test('from a folder, from files, and from gh', async () => {
    const box = sandbox();
    for (const [path, log] of Object.entries(archiveFiles())) box.write(`logs/${path}`, log);
    box.write('logs/screenshot.png', Buffer.alloc(9000, 1));
    const files = Object.entries(RUN).map(([name, log]) =>
      box.write(`${name}.log.gz`, gzipSync(log)).slice(box.cwd.length + 1),
    );
    box.write(
      'gh',
      Object.entries(RUN)
        .map(([name, log]) => log.replace(/^(?=.)/gm, `${name}\tUNKNOWN STEP\t`))
        .join(''),
    );

    const fromFolder = (await box.spill(['show', 'logs'])).stdout;
    expectTheRun(fromFolder);
    expect(fromFolder).toContain('not plain text: screenshot.png');
    expectTheRun((await box.spill(['show', ...files])).stdout);
    expectTheRun((await box.sh('cat gh | spill show')).stdout);
  });

  test('an archive that has only the steps joins them', async () => {
    const [start, end] = RUN.build.split(/^(?=.*Run npm test)/m);
    const archive = zipOf({ 'build/10_Test.txt': end, 'build/2_Set up job.txt': start });

    expect(await shown(archive)).toMatch(/CI job failed[\s\S]*failed: "build"; in step "Run npm test"/);
  });

  test.each([
    ['CRLF and a byte-order mark', (log) => `\ufeff${log.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (log) => Buffer.from(`\ufeff${log.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('reads the same with %s, in an archive too', async (_name, encode) => {
    expect(bodyOf(await shown(encode(RUN.build)))).toBe(bodyOf(await shown(RUN.build)));
    expect(bodyOf(await shown(zipOf(archiveFiles(encode))))).toBe(bodyOf(await shown(zipOf(archiveFiles()))));
  });

  test.each([100, 200, 500])('keeps to a budget of %i', async (budget) => {
    expectWithinBudget(await shown(zipOf(archiveFiles()), { budget }), budget);
  });
});

test.each([
  ['cut short', () => zipOf(RUN).subarray(0, -30), /corrupt or incomplete zip.*Download it again/],
  ['damaged', () => zipOf(RUN, { checksum: 1 }), /checksum of \w+ is wrong/],
  ['larger than it says', () => zipOf(RUN, { size: 10 }), /corrupt/],
  ['encrypted', () => zipOf(RUN, { flags: 1 }), /is encrypted.*unzip/],
  ['too large', () => zipOf(RUN, { size: 2 ** 30 }), /over the .* limit/],
  [
    'too full',
    () => zipOf(RUN).fill(0x7f, zipOf(RUN).length - 14, zipOf(RUN).length - 10),
    /more than 10,000 files/,
  ],
])('an archive that is %s is refused, and nothing is saved', async (_name, archive, message) => {
  const box = sandbox();

  const result = await box.spill(['show', box.write('logs.zip', archive())]);

  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(box.storeFiles().filter((file) => file.includes('.txt'))).toEqual([]);
});

test('no damage to an archive gives anything but a reply or a clear refusal', async () => {
  const box = sandbox();
  const archive = zipOf({ '0_a.txt': RUN.build.slice(-3000), 'a/1_Set up job.txt': 'x', '1_b.txt': 'y' });
  const damage = fc.array(fc.tuple(fc.nat(archive.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(damage, async (changes) => {
      const damaged = Buffer.from(archive);
      for (const [at, byte] of changes) damaged[archive.length - 1 - at] = byte;
      const result = await show(box.write('logs.zip', damaged), { env: box.env }).catch((error) => error);
      if (result instanceof Error) expect(result.code).toBe('UNREADABLE_FILE');
      else expectWithinBudget(result.text);
    }),
  );
});

test('--against compares two logs in one command', async () => {
  const box = sandbox();
  box.write('before.log', recording('vitest.before'));
  box.write('after.log', recording('vitest.after'));
  box.write('green.log', github(NOISE, 'passed'));
  box.write('red.log', github(FAILING_TESTS, 'failed'));

  expect((await box.spill(['show', 'red.log', '--against', 'green.log'])).stdout).toContain(
    '(CI job passed). Failures: 3 new, 0 gone',
  );
  const { stdout } = await box.spill(['show', 'after.log', '--against', 'before.log']);

  expect(stdout).toMatch(/1 new, 1 gone, 2 still there\. New: .*rounds the tax/);
  expect((await box.sh(/`(spill diff .*)`/.exec(stdout)[1])).stdout).toContain(
    '1 new, 1 gone, 2 still there',
  );
});
