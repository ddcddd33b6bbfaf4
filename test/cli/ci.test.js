import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readAsRunner } from '../support/ci-runner.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const INJECTIONS =
  '::set-output name=a::b\n  ::endgroup::\nsee ##[warning]x\nredrawn\r::notice::x\n```\n# Heading\n';

async function inGitHub(output, flags = [], exitCode = 1) {
  const box = sandbox();
  const [summary, outputs] = ['summary', 'outputs'].map((name) => join(box.top, name));
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: box.top,
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_OUTPUT: outputs,
  };
  box.write('log', output);
  const result = await box.spill([...flags, '-c', `cat log; exit ${exitCode}`], { env });
  const contents = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  return {
    ...result,
    ...readAsRunner(result.stdout),
    summary: contents(summary),
    outputs: contents(outputs),
  };
}

describe('GitHub Actions', () => {
  test('gets the excerpt in the log and the summary, annotations, and the path', async () => {
    const errors = [
      'src/a,b.c:1:1: note: fine',
      'src/main.c:12:5: error: 100% wrong',
      'TypeError: x is not a function',
      '    at lib (node_modules/lib/index.js:3:1)',
      '    at cart (src/cart.js:7:9)',
    ];
    const step = await inGitHub(`${seq(5000)}${errors.join('\n')}\n${seq(5000)}`);
    expect(step.exitCode).toBe(1);
    expect(step.commands).toEqual([
      {
        name: 'error',
        properties: 'file=work/src/main.c,line=12,col=5',
        value: 'src/main.c:12:5: error: 100%25 wrong',
      },
      {
        name: 'error',
        properties: 'file=work/src/cart.js,line=7,col=9',
        value: 'TypeError: x is not a function',
      },
    ]);
    for (const text of [step.shown, step.summary]) expect(text).toContain('error: 100% wrong');
    expect(step.outputs).toBe(`spill-path=${savedPath(step.stdout)}\n`);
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
      expect(text).toContain('error: *** and ***');
      expect(text).not.toMatch(/hunter%2\b|sésame/);
    }
  });

  test('a masked secret does not show in part where a long line is cut', async () => {
    const secret = 'abcdefghijklmnopqrstuvwxyz0123456789';
    const step = await inGitHub(`::add-mask::${secret}\n${secret.repeat(3000)}\n`);
    expect(step.shown).toMatch(/\*\*\*\w{0,2}\[… bytes \d+-\d+ omitted …\]\w{0,2}\*\*\*/);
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

  test("folds a success's excerpt, and leaves small output alone", async () => {
    const box = sandbox({ GITLAB_CI: 'true' });
    expect(sections((await box.spill(['seq', '9000'])).stdout)[0][1]).toBe('[collapsed=true]');
    expect((await box.spill(['echo', 'hi'])).stdout).toBe('hi\n');
  });
});
