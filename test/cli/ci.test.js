import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readAsRunner } from '../support/ci-runner.js';
import { recording } from '../support/replay.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const INJECTIONS =
  '::set-output name=a::b\n  ::endgroup::\nsee ##[warning]x\nredrawn\r::debug::x\n```\n# Heading\n';

async function inGitHub(output, flags = [], exitCode = 1, extraEnv = {}) {
  const box = sandbox();
  for (const file of ['src/main.c', 'src/cart.js', 'src/cart.ts', 'node_modules/lib/index.js'])
    box.write(file, '');
  const [summary, outputs] = ['summary', 'outputs'].map((name) => join(box.top, name));
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: box.top,
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_OUTPUT: outputs,
    ...extraEnv,
  };
  box.write('log', output);
  const result = await box.spill([...flags, '-c', `cat log; exit ${exitCode}`], { env });
  const contents = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  return {
    ...result,
    ...readAsRunner(`${result.stdout}\n${result.stderr}`),
    box,
    summary: contents(summary),
    outputs: contents(outputs),
  };
}

describe('GitHub Actions', () => {
  test('gets the excerpt in the log and the summary, annotations, and the path', async () => {
    const errors = [
      'src/a,b.c:1:1: note: fine',
      'src/main.c:12:5: error: 100% wrong',
      'src/gone.c:1:1: error: no',
    ];
    const step = await inGitHub(`${seq(5000)}${errors.join('\n')}\n${seq(5000)}`);
    expect(step.exitCode).toBe(1);
    expect(step.commands).toEqual([
      { name: 'error', properties: 'file=work/src/main.c,line=12', value: '100%25 wrong' },
      { name: 'error', properties: '', value: 'no' },
    ]);
    for (const text of [step.shown, step.summary]) expect(text).toContain('error: 100% wrong');
    expect(step.summary).toMatch(/^\| .*100% wrong.*src\/main\.c:12.*\n[\s\S]*<details>/m);
    expect(readFileSync(/^spill-path=(.*)\n$/.exec(step.outputs)[1])).toEqual(
      readFileSync(savedPath(step.stdout)),
    );
  });

  test.each([
    [
      'TypeError: x is not a function\n    at lib (node_modules/lib/index.js:3:1)\n    at cart (src/cart.js:7:9)',
      'file=work/src/cart.js,line=7',
    ],
    ['Error: connect ECONNREFUSED db.example.com:5432', ''],
  ])(
    "an unknown tool's error is annotated with a file of the project, or none",
    async (error, properties) => {
      expect((await inGitHub(`${seq(5000)}${error}\n`)).commands).toMatchObject([
        { name: 'error', properties },
      ]);
    },
  );

  test("a test's annotation has its name, message and values, in small output too", async () => {
    const report = String(recording('pytest.before')).replace(/^.*PASSED.*\n/gm, '');
    const step = await inGitHub(report, ['--threshold', '50k']);
    expect(step.stdout).toBe(report);
    expect(step.commands).toHaveLength(3);
    expect(step.commands).toContainEqual({
      name: 'error',
      properties: expect.stringMatching(/^title=.*applies_the_discount$/),
      value: expect.stringMatching(/90.*85/),
    });
  });

  test("a tool's own annotations are issued again, and not doubled", async () => {
    const own = [
      '::error file=src/main.c,line=12,title=a%2Cb::one%0A::set-output name=a::b',
      '::warning::old',
    ];
    const step = await inGitHub(`${own.join('\n')}\n${seq(9000)}src/main.c:12:5: error: wrong\n`);
    expect(step.commands).toEqual([
      {
        name: 'error',
        properties: 'file=work/src/main.c,line=12,title=a%2Cb',
        value: 'one%0A::set-output name=a::b',
      },
      { name: 'warning', properties: '', value: 'old' },
    ]);
    expect((await inGitHub(own.join('\n'), ['--trust', 'web-search'], 0)).commands).toEqual([]);
  });

  test.each([
    ['that fits', ''],
    ['that does not fit', seq(9000)],
  ])('no annotation has a secret, for output %s', async (_name, noise) => {
    const value = 'made-up-Zq81x7';
    const output = `${noise}::warning title=${value}::${value} is old\nsrc/main.c:12:5: error: ${value} is unknown\n`;

    const { commands } = await inGitHub(output, [], 1, { API_TOKEN: value });

    expect(commands.map(({ name }) => name)).toEqual(['warning', 'error']);
    expect(JSON.stringify(commands)).not.toContain('Zq81x7');
  });

  test('an error that quotes a name is fenced', async () => {
    const box = sandbox({ GITHUB_ACTIONS: 'true' });
    box.write('logs/##[warning]a.gz', Buffer.from('1f8b08', 'hex'));

    const { stderr } = await box.spill(['show', 'logs']);

    expect(readAsRunner(stderr)).toMatchObject({ commands: [], shown: expect.stringContaining('corrupt') });
  });

  test('a line that a problem matcher will annotate is left to it', async () => {
    const log = `${seq(9000)}src/cart.ts(3,7): error TS2322: no\n`;
    const withSetupNode = { RUNNER_TOOL_CACHE: '/tools', PATH: `/tools/node/20/x64/bin:${process.env.PATH}` };
    expect((await inGitHub(log)).commands).toHaveLength(1);
    expect((await inGitHub(log, [], 1, withSetupNode)).commands).toEqual([]);
  });

  test('the published log hides what the job set, whatever its name', async () => {
    const step = await inGitHub(`${seq(9000)}using made-up-7c1f09\n`, [], 1, { DATABASE: 'made-up-7c1f09' });
    const published = readFileSync(/^spill-path=(.*)/.exec(step.outputs)[1], 'utf8');
    expect(published).toContain(`${seq(9000)}using `);
    expect(published).not.toContain('7c1f09');
  });

  test('a value that only starts like a path is hidden there too, and binary output is not published', async () => {
    const env = { SIGNING: '/Zq81x7+Kd0w/made-up=' };
    const text = await inGitHub(`${seq(9000)}${env.SIGNING}\n`, [], 1, env);
    const binary = await inGitHub(Buffer.from(seq(9000) + env.SIGNING, 'utf16le'), [], 1, env);

    expect(readFileSync(/=(.*)/.exec(text.outputs)[1], 'utf8')).toMatch(/\n\[masked \$SIGNING\**\]\n$/);
    expect(binary.outputs).toBeUndefined();
  });

  test.each(['show', 'read --tail 9', 'grep x', 'read --raw 2>&1', 'wait'])(
    'spill %s replays no command',
    async (line) => {
      const { box } = await inGitHub(seq(9000) + INJECTIONS, [], 0);
      const step = readAsRunner((await box.sh(`spill ${line}`, { env: { GITHUB_ACTIONS: 'true' } })).stdout);
      expect(step).toMatchObject({
        commands: [],
        isStopped: false,
        shown: expect.stringContaining('##[warning]x'),
      });
    },
  );

  test('a raw copy gets no fence among its bytes', async () => {
    const { box } = await inGitHub(seq(9000) + INJECTIONS, [], 0);
    const { stdout } = await box.spill(['read', '--raw'], { env: { GITHUB_ACTIONS: 'true' } });
    expect(stdout).toBe(seq(9000) + INJECTIONS);
  });

  test('small output is untouched', async () => {
    expect(await inGitHub('a.c:1:1: error: no')).toMatchObject({
      stdout: 'a.c:1:1: error: no',
      summary: undefined,
      outputs: undefined,
    });
  });

  test.each([
    ['small output', INJECTIONS, [], []],
    ['an excerpt', seq(9000) + INJECTIONS, [], []],
    ['JSON', seq(9000) + INJECTIONS, ['--json'], []],
    ['the folded log', `${seq(9000)}${INJECTIONS}no newline`, ['--tee'], ['group', 'endgroup']],
  ])('%s cannot inject a command', async (_, output, flags, expected) => {
    const step = await inGitHub(output, flags, 0);
    expect(step.commands.map(({ name }) => name)).toEqual(expected);
    expect(step).toMatchObject({
      isStopped: false,
      shown: expect.stringContaining('::set-output name=a::b'),
    });
  });

  test('output cannot leave its fence in the summary', async () => {
    const { summary } = await inGitHub(`${seq(9000)}${INJECTIONS}`);
    expect(summary).toMatch(/^\n### spill: exit 1 [^\n]*\n\n````text\n[\s\S]*\n```\n# Heading\n````\n$/);
  });

  test.each([[[]], [['--tee']]])('a mask takes effect from an omitted part, with %j', async (flags) => {
    const masks = '::add-mask::hunter%252\nnote ##[ADD-MASK]sésame\n';
    const step = await inGitHub(
      `${seq(30000)}${masks}${seq(30000)}a.c:1:1: error: hunter%2 and sésame\n`,
      flags,
    );
    expect(new Set(step.secrets)).toEqual(new Set(['hunter%2', 'sésame']));
    const annotation = step.commands.find(({ name }) => name === 'error').value;
    for (const text of [step.shown, step.summary, annotation]) {
      expect(text).toMatch(/(?:\[masked\]|\*{3}) and \*{3}/);
      expect(text).not.toMatch(/hunter%2\b|sésame/);
    }
  });

  test('a masked secret does not show in part where a long line is cut', async () => {
    const secret = 'abcdefghijklmnopqrstuvwxyz0123456789';
    const step = await inGitHub(`::add-mask::${secret}\n${secret.repeat(3000)}\n`);
    expect(step.shown).toMatch(/\[… bytes \d+-\d+ omitted …\]/);
    expect(step.shown).not.toMatch(/abcd|6789\[|wxyz|ghij/);
  });

  test('secret output stays out of the summary file', async () => {
    expect((await inGitHub(seq(9000), ['--sensitivity', 'secret'])).summary).toBeUndefined();
  });
});

describe('GitLab', () => {
  const sections = (log) =>
    [...log.matchAll(/\x1b\[0Ksection_(start|end):\d+:\w+(\[collapsed=true\])?\r\x1b\[0K(.*)/g)].map(
      (match) => match.slice(1),
    );

  test('folds the full log, which cannot forge a section, and leaves a failure open', async () => {
    const line = String.raw`seq 9000; printf '\033[0Ksection_end:1:x\r\033[0K\n'; exit 1`;
    const { stdout } = await sandbox({ GITLAB_CI: 'true' }).spill(['--tee', '-c', line]);
    expect(stdout).toContain(seq(9000));
    expect(sections(stdout)).toEqual([
      ['start', '[collapsed=true]', 'Full output'],
      ['end', undefined, ''],
      ['start', undefined, expect.stringContaining('exit 1')],
      ['end', undefined, ''],
    ]);
  });

  test('SPILL_ARTIFACTS gets a masked copy to upload', async () => {
    const box = sandbox({ GITLAB_CI: 'true', SPILL_ARTIFACTS: 'logs', DATABASE: 'made-up-7c1f09' });
    await box.spill(['-c', 'seq 9000; echo "using $DATABASE"; exit 1']);
    const { stdout } = await box.sh('cat logs/*');
    expect(stdout).toContain(`${seq(9000)}using `);
    expect(stdout).not.toContain('7c1f09');
  });

  test("folds a success's excerpt, and leaves small output alone", async () => {
    const box = sandbox({ GITLAB_CI: 'true' });
    expect(sections((await box.spill(['seq', '9000'])).stdout)[0][1]).toBe('[collapsed=true]');
    expect((await box.spill(['echo', 'hi'])).stdout).toBe('hi\n');
  });
});
