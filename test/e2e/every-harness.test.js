import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILD_SCRIPT, ERROR, hintsIn } from '../agents/support/long-failure.js';
import { savedPath, seq } from '../support/replies.js';
import { agent } from './support/agent.js';
import { HARNESSES } from './support/harnesses.js';

const BUILD = 'sh ./build.sh';
const hints = (results) => hintsIn(results[0].text, "'module 77 '");

async function installed(name, options, ...flags) {
  const box = agent(name, options);
  box.write('build.sh', BUILD_SCRIPT);
  // Copilot CLI looks for a project's hooks at the top of its repository.
  if (name === 'copilot') await box.sh('git init');
  await box.install(...flags);
  return box;
}

// Each harness shows this much whole, and it is over spill's own threshold.
const SOURCE_LINES = {
  claude: 750,
  gemini: 1000,
  opencode: 1300,
  codex: 1000,
  'codex-direct': 1000,
  copilot: 500,
  pi: 1300,
};

describe.each(Object.keys(HARNESSES))('%s', (name) => {
  test.each([
    ['is not', false],
    ['is', true],
  ])(
    'a 1 MB failure arrives with its status and hints that work when spill %s on the PATH',
    async (_, spillOnPath) => {
      const box = await installed(name, { spillOnPath });

      const [failure, page, matches, latest] = await box.run([
        BUILD,
        (results) => hints(results).read,
        (results) => hints(results).grep,
        (results) => `${hints(results).program} read --tail 1`,
      ]);

      expect(failure.text).toMatch(/^\[spill: exit 3\b/m);
      // Codex may have been shown the first few lines as they came.
      expect(failure.text.length).toBeLessThan(name.startsWith('codex') ? 12_200 : 8200);
      expect(failure.text).toContain(ERROR);
      expect(readFileSync(savedPath(failure.text), 'utf8').split('\n')).toHaveLength(40_002);
      // Codex's commands have the PATH of a login shell.
      expect(hints([failure]).program === 'spill').toBe(spillOnPath && !name.startsWith('codex'));
      expect(page.text).toMatch(/compiling module \d+/);
      expect(matches.text).toContain('compiling module 77 ... ok');
      expect(latest.text).toContain('compiling module 40000 ... ok');
      expect(readFileSync(join(box.cwd, 'runs'), 'utf8')).toBe('ran\n');
    },
  );

  test('a project install leaves a source file whole, excerpts a long success, and wraps nothing twice', async () => {
    const box = await installed(name, {}, '--project');
    const source = seq(SOURCE_LINES[name]).replace(/\d+/g, (n) => `const v${n} = [0x${n}, ${n}.5, '${n}'];`);
    box.write('source.js', source);

    const [success, printed, stale, explicit] = await box.run([
      'seq 200000',
      'cat source.js',
      (results) => `${hints(results).program} read`,
      (results) => `${hints(results).program} -- ${BUILD}`,
    ]);

    expect(success.text).toMatch(/\[spill: exit 0\b/);
    expect(success.isError).toBeFalsy();
    expect(printed.text).toContain(source.trim());
    expect(stale.text).toMatch(/fitted.*not saved/s);
    expect(explicit.text).toContain(ERROR);
    expect(explicit.text.match(/\[spill: exit/g)).toHaveLength(1);
  });

  test('with an install for the user and one for the project, the model gets one excerpt', async () => {
    const box = await installed(name, {}, '--project');
    await box.install();

    const [failure, list] = await box.run([BUILD, 'find "$TMPDIR" -path "*/spill-0/*.txt" | wc -l']);

    expect(failure.text.match(/\[spill: exit 3/g)).toHaveLength(1);
    expect(list.text).toMatch(/^(?:Output: )?1$/m);
  });

  test('once spill is gone, a command runs once and its output arrives', async () => {
    const box = await installed(name);
    rmSync(join(box.home, '.local/share/spill/spill'));

    const [failure, small] = await box.run([BUILD, 'echo still here']);

    expect(failure.text).toMatch(/compiling module \d+/);
    expect(failure.text).not.toMatch(/\[spill|not found|No such file/);
    expect(small.text).toContain('still here');
    expect(readFileSync(join(box.cwd, 'runs'), 'utf8')).toBe('ran\n');
  });
});

test('gemini: past its 16 MB buffer, the excerpt says that it is partial', async () => {
  const box = await installed('gemini');

  const [failure] = await box.run(["seq -f '%0200g' 90000; exit 3"]);

  expect(failure.text).toMatch(/\[spill: exit 3.*This output is partial/s);
});

test.each([
  ['gemini', { tools: { shell: { inactivityTimeout: 2 } } }, 'exceeded the timeout'],
  ['opencode', {}, '<shell_metadata>'],
  ['pi', {}, 'Command timed out after 2 seconds'],
])('%s: a timed-out command keeps its output and the notice', async (name, settings, notice) => {
  const box = await installed(name, { settings });

  const [result] = await box.run([
    box.shellCall('seq 50000; sleep 60', { opencode: { timeout: 2000 }, pi: { timeout: 2 } }[name]),
  ]);

  expect(result.text).toContain('(timed out)');
  expect(result.text).toContain(notice);
  // A shell with a trap may report that its child was ended.
  expect(readFileSync(savedPath(result.text), 'utf8').replace(/Terminated\n$/, '')).toBe(seq(50_000));
});

test('gemini: in yolo mode, a hint with a redirection still needs no approval', async () => {
  const box = await installed('gemini', { spillOnPath: true });

  const [, matches] = await box.run([BUILD, (results) => `${hints(results).grep} 2>&1`]);

  expect(matches.text).toContain('compiling module 77 ... ok');
});

test('gemini: one long line arrives with both ends, and so does an excerpt where read_file is off', async () => {
  for (const settings of [{}, { tools: { exclude: ['read_file'] } }]) {
    const box = await installed('gemini', { settings });

    box.write('line.sh', 'echo START $(yes word | head -20000) END; exit 3');

    const [result] = await box.run(['sh line.sh']);

    expect(result.text).toMatch(/^\[spill: exit 3.*START.*END\nExit Code: 3/s);
    expect(result.text).not.toContain('truncated');
  }
});

test('copilot: a command that the model comes back to is excerpted from its whole output', async () => {
  const box = await installed('copilot');

  const [, ended] = await box.run([
    box.shellCall(`until [ -e go ]; do sleep 0.1; done; ${BUILD}`, { mode: 'async', shellId: 'build' }),
    () => {
      box.write('go', '');
      return { tool: 'read_bash', args: { shellId: 'build', delay: 30 } };
    },
  ]);

  expect(ended.text).toMatch(/^\[spill: exit 3/);
  expect(ended.text).toContain(ERROR);
});
