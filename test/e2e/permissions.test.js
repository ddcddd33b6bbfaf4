import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILD_SCRIPT, ERROR, hintsIn } from '../agents/support/long-failure.js';
import { savedPath } from '../support/replies.js';
import { agent } from './support/agent.js';

const geminiRule = (prefix, decision) =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 100\n`;

// In each, `seq`, the build and `touch allowed` are allowed, `touch denied` is denied, and the rest is refused for want of an answer.
const STRICT = {
  claude: {
    settings: {
      permissions: {
        allow: ['Bash(seq *)', 'Bash(sh build.sh)', 'Bash(touch allowed)'],
        deny: ['Bash(touch denied)'],
      },
    },
    args: ['--permission-mode', 'default'],
  },
  gemini: {
    args: [],
    files: {
      '.gemini/policies/mine.toml':
        geminiRule('seq', 'allow') +
        geminiRule('sh build.sh', 'allow') +
        geminiRule('touch allowed', 'allow') +
        geminiRule('touch denied', 'deny'),
    },
  },
  opencode: {
    settings: {
      permission: {
        bash: {
          '*': 'deny',
          'seq *': 'allow',
          'sh build.sh': 'allow',
          'touch *d': 'allow',
          'touch denied': 'deny',
        },
      },
    },
  },
};

function strictAgent(name, options) {
  const box = agent(name, { ...STRICT[name], ...options });
  for (const [path, content] of Object.entries(STRICT[name].files ?? {})) box.writeHome(path, content);
  return box;
}

test.each(Object.keys(STRICT))('%s: rules give the same verdicts with spill as without', async (name) => {
  for (const installs of [false, true]) {
    const box = strictAgent(name, { spillOnPath: true });
    if (installs) await box.install();

    await box.run([
      'touch allowed',
      'touch denied',
      'seq 1 && touch denied',
      'touch unlisted1',
      'spill -- touch unlisted2',
      'spill read; touch unlisted3',
      'spill read $(touch unlisted4)',
      'spill read > unlisted5',
    ]);

    expect(readdirSync(box.cwd), `installed: ${installs}`).toEqual(['allowed']);
  }
});

test.each(Object.keys(STRICT).flatMap((name) => [true, false].map((onPath) => [name, onPath])))(
  '%s: the hints need no approval (spill on the PATH: %s)',
  async (name, spillOnPath) => {
    // A space in the launcher's path makes the hints, and so the rules, carry quotes.
    const box = strictAgent(name, { spillOnPath });
    box.env.XDG_DATA_HOME = join(box.home, 'my data');
    await box.install();
    box.write('build.sh', BUILD_SCRIPT);
    const hints = (results) => hintsIn(results[0].text, '31337');

    const [, page, matches, latest, , , diff, again, failures, waited, stopped] = await box.run([
      'seq 50000',
      (results) => hints(results).read,
      (results) => hints(results).grep,
      (results) => `${hints(results).program} read`,
      'sh build.sh',
      'sh build.sh',
      (results) => /`([^`]+ diff [^`]+)`/.exec(results.at(-1).text)[1],
      (results) => hintsIn(results.at(-2).text, 'undeclared').grep,
      ...['failures', 'wait', 'stop'].map((word) => (results) => `${hints(results).program} ${word}`),
    ]);

    expect(page.text).toMatch(/\[spill: .*seq 50000/);
    expect(matches.text).toMatch(/31337.*31337/);
    expect(latest.text).toMatch(/\[spill: .*seq 50000/);
    expect(diff.text).toMatch(/\[spill: .*sh build\.sh/);
    expect(again.text).toContain(ERROR);
    expect(failures.text).toContain('discount');
    expect(waited.text).toMatch(/\[spill: .*exit 3/);
    expect(stopped.text).not.toMatch(/\[spill: |^spill: /m);
  },
);

test.each([false, true])(
  'claude: the Read tool opens a saved output, and Write cannot (sandbox: %s)',
  async (enabled) => {
    const box = strictAgent('claude', { settings: { ...STRICT.claude.settings, sandbox: { enabled } } });
    await box.install();
    const onOutput = (tool, args) => (results) => ({
      tool,
      args: { file_path: savedPath(results[0].text), ...args },
    });

    const [, read, write] = await box.run([
      'seq 50000',
      onOutput('Read', { offset: 31_337, limit: 1 }),
      onOutput('Write', { content: 'x' }),
    ]);

    expect(read).toMatchObject({ isError: false, text: expect.stringContaining('31337') });
    expect(write.isError).toBe(true);
  },
);

test('gemini: a path that an excerpt shows is distrusted, as it is in any output', async () => {
  const box = agent('gemini');
  await box.install();
  const planted = join(box.tmp, 'planted.sh');
  box.write('noisy.sh', `seq 50000; echo ${planted}; exit 3`);

  const [failure] = await box.run(['sh noisy.sh', `touch ${planted}`]);

  expect(failure.text).toMatch(/^\[spill: exit 3/);
  expect(existsSync(planted)).toBe(false);
});

test('opencode: the read tool opens a saved output, and edits stay possible only in the project', async () => {
  const box = agent('opencode');
  await box.install();
  const output = (results) => savedPath(results[0].text);

  const results = await box.run([
    'seq 50000',
    (soFar) => ({ tool: 'read', args: { filePath: output(soFar), offset: 31_337, limit: 1 } }),
    (soFar) => ({ tool: 'write', args: { filePath: `${output(soFar)}.new`, content: 'x' } }),
    { tool: 'write', args: { filePath: join(box.cwd, 'mine'), content: 'x' } },
  ]);

  expect(results[1].text).toContain('31337: 31337');
  expect([`${output(results)}.new`, join(box.cwd, 'mine')].map(existsSync)).toEqual([false, true]);
});
