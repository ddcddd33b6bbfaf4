import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILD_SCRIPT, ERROR, hintsIn } from '../agents/support/long-failure.js';
import { savedPath, seq } from '../support/replies.js';
import { agent } from './support/agent.js';

const ZSH = { shell: '/usr/bin/zsh' };
const rule = (word, decision) => `prefix_rule(pattern=["touch", "${word}"], decision="${decision}")\n`;

async function installed(name, options) {
  const box = agent(name, options);
  box.write('build.sh', BUILD_SCRIPT);
  await box.install();
  return box;
}

describe.each(['codex', 'codex-direct'])('%s', (name) => {
  test('rules give the same verdicts with spill as without', async () => {
    for (const installs of [false, true]) {
      const box = agent(name, { args: ['-s', 'read-only'] });
      const rules = rule('allowed', 'allow') + rule('denied', 'forbidden') + rule('asked', 'prompt');
      box.writeHome('.codex/rules/default.rules', rules);
      if (installs) await box.install();

      const results = await box.run(['touch allowed', 'touch denied', 'touch asked', 'touch unlisted']);

      expect(readdirSync(box.cwd), `installed: ${installs}`).toEqual(['allowed']);
      expect(results[1].text).toMatch(/forbids/);
      expect(results[2].text).toMatch(/approval/);
      expect(results[3].text).toContain('Read-only file system');
    }
  });

  test('the long failure arrives from zsh, from a shell that is no login shell, and in the read-only sandbox', async () => {
    const [box, readOnly] = [await installed(name), await installed(name, { args: ['-s', 'read-only'] })];

    const results = await box.run([ZSH, { login: false }].map((more) => box.shellCall('sh build.sh', more)));
    const [unsaved] = await readOnly.run(['sh build.sh']);

    for (const { text } of [...results, unsaved]) expect(text).toContain(ERROR);
    expect(unsaved.text).toContain('could not be saved');
  });
});

test.each([
  ['workspace-write', {}],
  ['workspace-write', ZSH],
  ['workspace-write', { login: false }],
  ['workspace-write', { tty: true }],
  ['workspace-write', {}, { SHLVL: '1' }],
  ['read-only', {}],
  ['danger-full-access', {}],
])(
  'codex: in %s with %j, ordinary commands and start-up files give the same results',
  async (mode, more, env) => {
    const lines = [
      'greet; echo $0 "$BASH_ENV" "$ZDOTDIR"',
      'echo out; echo err > /dev/stderr; exit 7',
      'no-such-program',
      'pgrep -f no-such-word',
      '[ -t 1 ] && echo terminal; [ -p /dev/stdout ] && echo pipe',
      "x=$(bash -c 'seq 50000; exit 1'); echo $x | wc -c",
      "sh -c 'sleep 30 &'; echo started",
      "env | cut -d= -f1 | grep -v '^SPILL_PROGRAM$' | sort | xargs",
    ];
    const resultsWith = async (installs) => {
      const box = agent('codex', { args: ['-s', mode] });
      for (const file of ['.bashrc', 'env.sh', 'zsh/.zshenv'])
        box.writeHome(file, `greet() { echo ${file}; }\n`);
      Object.assign(box.env, { BASH_ENV: join(box.home, 'env.sh'), ZDOTDIR: join(box.home, 'zsh'), ...env });
      if (installs) await box.install();
      const results = await box.run(lines.map((line) => box.shellCall(line, more)));
      // Codex reads the two streams apart, so their order is not fixed.
      return results.map(({ text }) =>
        text
          .replaceAll(box.top, '')
          .replace(/Wall time.*/, '')
          .split('\n')
          .sort(),
      );
    };

    const [plain, withSpill] = [await resultsWith(false), await resultsWith(true)];

    expect(withSpill).toEqual(plain);
    expect(plain[0].join()).not.toContain('not found');
  },
);

test("codex: a script parses a successful command's output, and sees a failure's status", async () => {
  const box = await installed('codex');
  box.write('data.json', JSON.stringify(Array.from({ length: 30_000 }, (_, id) => ({ id }))));
  const script = `
    const data = await tools.exec_command({ cmd: 'cat data.json' });
    const build = await tools.exec_command({ cmd: 'sh build.sh' });
    text(JSON.parse(data.output).length + ' rows, exit ' + build.exit_code);`;

  const [result] = await box.run([{ tool: 'exec', args: script }]);

  expect(result.text).toContain('30000 rows, exit 3');
});

test.each([false, true])('codex-direct: a polled command is live (tty: %s)', async (tty) => {
  const box = await installed('codex-direct');
  const poll = (results, waitMs) => ({
    tool: 'write_stdin',
    args: {
      session_id: Number(/session ID (\d+)/.exec(results[0].text)[1]),
      chars: '',
      yield_time_ms: waitMs,
    },
  });

  const [started, polled, ended] = await box.run([
    box.shellCall('echo first; until [ -e go ]; do sleep 0.1; done; seq 50000; exit 3', {
      tty,
      yield_time_ms: 300,
    }),
    (results) => poll(results, 5000),
    (results) => {
      box.write('go', '');
      return poll(results, 30_000);
    },
  ]);

  expect(started.text + polled.text).toContain('first');
  expect(ended.text).toContain('exited with code 3');
  if (tty) expect(ended.text).not.toContain('[spill');
  else expect(readFileSync(savedPath(ended.text), 'utf8')).toBe(`first\n${seq(50_000)}`);
});

test('codex: a slow failure ends with its cause, and a new install takes the place of the old hook', async () => {
  const box = agent('codex');
  const hooks = [
    { type: 'command', command: "~/.local/share/spill/spill hook codex 2>/dev/null || echo '{}'" },
  ];
  const old = box.writeHome(
    '.codex/hooks.json',
    JSON.stringify({ hooks: { PostToolUse: [{ matcher: 'Bash', hooks }] } }),
  );
  await box.install();
  box.write('build.sh', BUILD_SCRIPT);

  const [failure, matches] = await box.run([
    'seq 20000; sleep 2; sh build.sh',
    ([{ text }]) => hintsIn(text, 'undeclared').grep,
  ]);

  expect(failure.text).toContain(ERROR);
  expect(matches.text).toContain(ERROR);
  expect(existsSync(old) && readFileSync(old, 'utf8')).toBe('{}');
});
