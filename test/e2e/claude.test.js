import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILD_SCRIPT, ERROR, hintsIn } from '../agents/support/long-failure.js';
import { savedPath, seq } from '../support/replies.js';
import { PROJECT, until } from '../support/sandbox.js';
import { agent } from './support/agent.js';

const SANDBOX = { sandbox: { enabled: true, failIfUnavailable: true } };
const xs = (count, status) => `head -c ${count} /dev/zero | tr '\\0' x; exit ${status}`;
const read = (path) => readFileSync(path, 'utf8');

const ORDINARY_LINES = [
  'mkdir sub && cd sub',
  'pwd',
  'cd .. && false',
  'pwd',
  'seq 50000 | wc -l',
  'seq 50000 > n.txt',
  'wc -l < n.txt',
  'x=$(seq 50000); echo "$x" | tail -1',
  "cat <<'EOF'\nit's $HOME `here`\nEOF",
  'for i in 1 2 3; do echo o$i; echo e$i >&2; done; exit 7',
  'cat; echo "stdin: $?"',
  'greet; echo $0',
  'printenv odd.name; wc -l < "$STARTUPS"',
  "sh -c 'kill -KILL $$' 2>/dev/null; echo $?",
  'no-such-program',
  "sh -c 'sleep 30 &'; echo started",
  '[ -f /dev/stdout ] && echo file; touch ~/outside; echo $?',
  xs(30_000, 0),
  xs(11_000, 1),
  xs(11_000, 127),
  'echo $SHELL $SHLVL',
  'node -e \'console.log("日".repeat(9000)); process.exitCode = 1\'',
  'seq 3000 > a; diff a /dev/null',
  'git diff --no-index a /dev/null',
  'grep -c nothing a',
];

test.each([
  ['bash', '/bin/bash', {}],
  ['zsh', '/usr/bin/zsh', {}],
  ['the sandbox', '/bin/bash', SANDBOX],
])(
  'in %s, ordinary commands give the model the same results as without spill',
  async (_, SHELL, settings) => {
    const resultsWith = async (installs) => {
      const box = agent('claude', {
        settings,
        env: { SHELL, 'odd.name': 'kept' },
        args: ['--permission-mode', 'dontAsk'],
      });
      box.env.STARTUPS = box.write('startups', '');
      box.writeHome('.bashrc', 'greet() { echo hello; }; echo >> "$STARTUPS"\n');
      box.writeHome('.zshrc', 'greet() { echo hello; }; echo >> "$STARTUPS"\n');
      if (installs) await box.install();
      const results = await box.run(ORDINARY_LINES);
      return results.map(({ text, isError }) => ({
        text: text.replaceAll(box.top, '').replace(/ +\d+ Killed/, 'Killed'),
        isError,
      }));
    };

    const [plain, withSpill] = [await resultsWith(false), await resultsWith(true)];

    expect(withSpill).toEqual(plain);
    expect(plain[1].text).toBe('/work/sub');
    expect(plain[4].text).toBe('50000');
    expect(plain.filter(({ text }) => /permission|approv/i.test(text))).toEqual([]);
  },
);

test.each([
  ['the default store', () => undefined],
  ['a SPILL_DIR that it cannot write to', (box) => join(box.home, 'store')],
])('in the sandbox, with %s, the error arrives and the hints work', async (_, store) => {
  const box = agent('claude', { settings: SANDBOX });
  box.env.SPILL_DIR = store(box);
  box.write('build.sh', BUILD_SCRIPT);
  await box.install();
  const hints = (results) => hintsIn(results[0].text, 'undeclared');

  const [failure, page, matches] = await box.run([
    'sh build.sh',
    (results) => hints(results).read,
    (results) => hints(results).grep,
    'touch ~/outside',
  ]);

  expect(failure.text).toMatch(/^Exit code 3\n\[spill: exit 3/);
  expect(failure.text).toContain(ERROR);
  expect(page.text).toContain('compiling module');
  expect(matches.text).toContain(ERROR);
  expect(existsSync(join(box.home, 'outside'))).toBe(false);
});

test('a command that is excluded from the sandbox can be read from inside it', async () => {
  const box = agent('claude', { settings: { sandbox: { ...SANDBOX.sandbox, excludedCommands: ['seq *'] } } });
  await box.install();
  const hints = (results) => hintsIn(results[0].text, '31337');

  const [, matches, , , latest] = await box.run([
    'seq 50000',
    (results) => hints(results).grep,
    xs(40_000, 0),
    'seq 60000',
    (results) => `${hints(results).program} read --tail 1`,
  ]);

  expect(matches.text).toMatch(/31337.*31337/);
  expect(latest.text).toMatch(/60000$/m);
});

test.each([
  ['background', { run_in_background: true }],
  ['timed-out', { timeout: 1000 }],
])('a %s command can be read while it runs, and ends as an excerpt', async (_, options) => {
  const box = agent('claude');
  await box.install();
  const taskFile = (results) => /\/\S+\.output/.exec(results[0].text)[0];

  const [, live, , ended] = await box.run([
    box.shellCall('seq 50000; until [ -e go ]; do sleep 0.1; done; echo done; exit 3', options),
    async (results) => {
      await until(() => read(taskFile(results)).includes('50000'));
      return `wc -l < ${taskFile(results)}`;
    },
    'touch go',
    async (results) => {
      await until(() => read(taskFile(results)).startsWith('[spill'));
      return `cat ${taskFile(results)}`;
    },
  ]);

  expect(live.text).toBe('50000');
  expect(ended.text).toMatch(/^\[spill: exit 3/);
  expect(read(savedPath(ended.text))).toBe(`${seq(50_000)}done\n`);
});

test('a command that is killed at its timeout gives the same result as without spill', async () => {
  const resultWith = async (installs) => {
    const box = agent('claude', { env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } });
    if (installs) await box.install();
    return box.run([box.shellCall('echo step1; sleep 60', { timeout: 1500 }), 'pgrep -fc "^sleep 60$"']);
  };

  const withSpill = await resultWith(true);

  expect(withSpill).toEqual(await resultWith(false));
  expect(withSpill[0].text).toContain('step1');
});

const MCP_SERVER = `
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'big', version: '1' } },
      'tools/list': { tools: [{ name: 'text', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: 'word '.repeat(7000) }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
  });`;

test("hooks and MCP servers work as before, even once spill's script is missing", async () => {
  const guard = {
    type: 'command',
    command: 'grep -q forbidden && { echo "guard in $0" >&2; exit 2; }; exit 0',
  };
  const box = agent('claude', {
    settings: {
      permissions: { allow: ['Bash', 'mcp__big'] },
      hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [guard] }] },
    },
    args: ['--mcp-config', 'mcp.json'],
  });
  const server = { command: process.execPath, args: [box.write('mcp server.cjs', MCP_SERVER)] };
  box.write('mcp.json', JSON.stringify({ mcpServers: { big: server } }));
  await box.install();
  rmSync(join(box.home, '.local/share/spill'), { recursive: true });

  const [blocked, allowed, mcp] = await box.run([
    'echo forbidden',
    'echo fine',
    { tool: 'mcp__big__text', args: {} },
  ]);

  expect(blocked).toMatchObject({ isError: true, text: expect.stringContaining('guard in /bin/sh') });
  expect(allowed.text).toBe('fine');
  expect(mcp.text).toContain('word '.repeat(7000));
});

test('output over the limits that the user has set is excerpted to fit them, and no other is', async () => {
  const lowered = agent('claude', { env: { BASH_MAX_OUTPUT_LENGTH: '5000' } });
  const raised = agent('claude', { settings: { bashOutputMaxChars: 60_000 } });
  await Promise.all([lowered.install(), raised.install()]);

  const [cut] = await lowered.run(['seq 1500; echo last; exit 1']);
  const [whole, over] = await raised.run([xs(60_000, 0), xs(60_001, 0)]);

  expect(cut.text).toMatch(/^Exit code 1\n\[spill: exit 1.*last$/s);
  expect(whole.text).toBe('x'.repeat(60_000));
  expect(over.text).toMatch(/^\[spill: exit 0/);
});

test('an agent that uninstalls spill can go on working', async () => {
  const box = agent('claude', { spillOnPath: true });
  await box.install();

  const [removed, after] = await box.run(['spill uninstall claude', 'echo still here']);

  expect(removed.text).toContain('Uninstalled');
  expect(after).toEqual({ text: 'still here', isError: false });
});

test('a wait loop on pgrep ends, a heredoc full of quotes runs, and a failure is excerpted from 11,001 characters', async () => {
  const box = agent('claude', { args: ['--permission-mode', 'dontAsk'] });
  await box.install();

  const [loop, heredoc, over] = await box.run([
    box.shellCall('while pgrep -f no-such-server >/dev/null; do sleep 0.1; done; echo ended', {
      timeout: 20_000,
    }),
    `cat <<'EOF' | wc -c\n${"'a' 'b' 'c' and more\n".repeat(2000)}EOF`,
    xs(11_001, 1),
  ]);

  expect([loop.text, heredoc.text]).toEqual(['ended', '42000']);
  expect(over.text).toMatch(/^Exit code 1\n\[spill: exit 1/);
});

test('in a sandbox that hides the home, where spill and Node are, a failure is still excerpted', async () => {
  const box = agent('claude', {
    settings: { sandbox: { ...SANDBOX.sandbox, filesystem: { denyRead: ['~/'] } } },
  });
  for (const name of ['bin', 'dist', 'package.json', 'node_modules/@vscode'])
    cpSync(join(PROJECT, name), join(box.home, 'lib/spill', name), { recursive: true, dereference: true });
  cpSync(process.execPath, join(box.home, 'bin/node'), { dereference: true });
  box.writeHome('private.txt', 'hidden');
  box.write('build.sh', BUILD_SCRIPT);
  await box.sh('~/bin/node ~/lib/spill/bin/spill.js install claude');

  const [failure, matches, hidden, stale] = await box.run([
    'sh build.sh',
    ([{ text }]) => hintsIn(text, 'undeclared').grep,
    'cat ~/private.txt',
    ([{ text }]) => `${hintsIn(text, '').program} read`,
  ]);

  expect(failure.text).toContain(ERROR);
  expect(matches.text).toContain(ERROR);
  expect(hidden.isError).toBe(true);
  expect(stale.text).toContain('fitted');
});

test('with no settings, as the Agent SDK may run it, the one variable is enough', async () => {
  const box = agent('claude', { args: ['--setting-sources', '', '--allowedTools', 'Bash'] });
  await box.install();
  box.env.CLAUDE_CODE_SHELL = join(box.home, '.local/share/spill/claude/bin/bash');
  box.write('build.sh', BUILD_SCRIPT);

  const [failure] = await box.run(['sh build.sh']);

  expect(failure.text).toContain(ERROR);
});
