import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, sandbox } from '../support/sandbox.js';
import {
  CLAUDE_SHELL,
  CODEX_START_UP,
  LAUNCHER,
  readHome,
  SETTINGS,
  succeed,
  writeHome,
} from './support/home.js';

const USER_HOOK = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "audit" }] }';
const EXISTING = {
  claude: `\ufeff{\r\n\t"env": { },\r\n\t"big": 12345678901234567890,\r\n\t"permissions": {"allow": ["Bash(spill read *)"], "deny": ["Bash(rm *)"]}\r\n}`,
  gemini: `// mine\n{\n    "ui": { "theme": "dark" }, /* why */\n    "hooks": {\n        "AfterTool": [\n            ${USER_HOOK} // last\n        ]\n    }\n}\n`,
  codex: '# mine\nmodel = "x"\n\n[shell_environment_policy]\nset = { CI = "1" }\n',
};

test.each(Object.keys(EXISTING))(
  '%s: a second install changes nothing, and uninstall restores every byte',
  async (harness) => {
    const box = sandbox({ SHELL: '/bin/bash' });
    writeHome(box, SETTINGS[harness], EXISTING[harness]);

    await succeed(box, 'install', harness);
    const installed = readHome(box, SETTINGS[harness]);
    expect(installed).toContain('.local/share/spill/');
    expect(await succeed(box, 'install', harness)).toMatch(/^Already installed/);
    expect(readHome(box, SETTINGS[harness])).toBe(installed);

    await succeed(box, 'uninstall', harness);
    expect(readHome(box, SETTINGS[harness])).toBe(EXISTING[harness]);
  },
);

test('uninstalling leaves only the scripts that a running Claude Code or Codex still calls', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  const installs = [
    ['gemini'],
    ['gemini', '--project'],
    ['codex', '--project'],
    ['opencode'],
    ['copilot', '--project'],
    ['pi'],
    ['claude', '--project'],
  ];
  for (const args of installs) await succeed(box, 'install', ...args);
  expect(filesUnder(box.cwd)).toEqual([
    '.claude/settings.local.json',
    '.codex/config.toml',
    '.gemini/settings.json',
    '.github/hooks/spill.json',
  ]);
  expect(await succeed(box, 'uninstall', 'gemini')).toContain(
    `still installed in ${box.cwd}/.gemini/settings.json`,
  );
  expect(filesUnder(box.home)).toEqual(expect.arrayContaining([LAUNCHER, '.gemini/policies/spill.toml']));

  for (const args of installs.slice(1)) await succeed(box, 'uninstall', ...args);

  expect(readdirSync(box.cwd)).toEqual([]);
  expect(readdirSync(box.home)).toEqual(['.local']);
  expect(filesUnder(box.home)).toEqual([CLAUDE_SHELL, CODEX_START_UP]);
});

test('Claude Code is granted reading, and nothing that could run another command', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  await succeed(box, 'install', 'claude');

  const commands = ['spill', join(box.home, LAUNCHER)].flatMap((program) =>
    ['read', 'grep', 'diff', 'failures', 'wait'].map((name) => `Bash(${program} ${name} *)`),
  );
  const uid = process.getuid();
  const stores = [box.store, `${box.tmp}/claude-${uid}/spill-${uid}`].map(
    (store) => `Read(/${store}/*/*.txt)`,
  );
  expect(JSON.parse(readHome(box, SETTINGS.claude))).toEqual({
    env: { CLAUDE_CODE_SHELL: join(box.home, CLAUDE_SHELL) },
    sandbox: {
      filesystem: { allowRead: [join(box.home, '.local/share/spill/claude'), join(box.home, LAUNCHER)] },
    },
    permissions: { allow: [...commands, ...stores] },
  });
});

test('uninstall keeps what the user has added since, and a new install replaces a stale grant', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  await succeed(box, 'install', 'claude');
  const settings = JSON.parse(readHome(box, SETTINGS.claude));
  settings.permissions.allow.push('Bash(make *)');
  writeHome(box, SETTINGS.claude, JSON.stringify({ model: 'x', ...settings }));

  box.env.SPILL_DIR = join(box.top, 'moved');
  await succeed(box, 'install', 'claude');
  expect(readHome(box, SETTINGS.claude)).toContain(box.env.SPILL_DIR);
  expect(readHome(box, SETTINGS.claude)).not.toContain(box.store);
  await succeed(box, 'uninstall', 'claude');

  expect(JSON.parse(readHome(box, SETTINGS.claude))).toEqual({
    model: 'x',
    permissions: { allow: ['Bash(make *)'] },
  });
});

test("a hook that the user has edited, or put beside their own, is still known as spill's", async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  await succeed(box, 'install', 'gemini');
  const settings = JSON.parse(readHome(box, SETTINGS.gemini));
  const [{ hooks }] = settings.hooks.AfterTool;
  hooks[0].timeout = 5;
  hooks.push({ type: 'command', command: 'audit' });
  writeHome(box, SETTINGS.gemini, JSON.stringify(settings));
  rmSync(join(box.home, '.local/share/spill/installs'), { recursive: true });

  await succeed(box, 'uninstall', 'gemini');

  expect(JSON.parse(readHome(box, SETTINGS.gemini))).toEqual({
    hooks: { AfterTool: [{ ...JSON.parse(USER_HOOK), matcher: 'run_shell_command' }] },
  });
});

test('a linked settings file stays a link, with its mode', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  const real = writeHome(box, 'dotfiles/claude.json', '{}\n');
  chmodSync(real, 0o640);
  mkdirSync(join(box.top, 'config'));
  symlinkSync(real, join(box.top, 'config/settings.json'));
  box.env.CLAUDE_CONFIG_DIR = join(box.top, 'config');

  await succeed(box, 'install', 'claude');

  expect(lstatSync(join(box.top, 'config/settings.json')).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o640);
  expect(readHome(box, 'dotfiles/claude.json')).toContain(CLAUDE_SHELL);
});

test.each([
  ['CLAUDE_CODE_SHELL_PREFIX', '.local/share/spill/claude-prefix', /is missing.*your own hooks do not run/],
  ['CLAUDE_CODE_SHELL', CLAUDE_SHELL, /another machine/],
])("%s from another machine's install is reported by doctor, and replaced", async (name, path, cause) => {
  const box = sandbox({ SHELL: '/bin/bash' });
  writeHome(box, SETTINGS.claude, `{"env":{"${name}":"/Users/me/${path}"}}`);
  const { stdout } = await box.spill(['doctor']);
  expect(stdout).toMatch(/^FAIL +claude .*spill install claude/m);
  expect(stdout).toMatch(cause);

  await succeed(box, 'install', 'claude');

  expect(JSON.parse(readHome(box, SETTINGS.claude)).env).toEqual({
    CLAUDE_CODE_SHELL: join(box.home, CLAUDE_SHELL),
  });
});

test("Codex's old hook is reported by doctor, and a new install takes it away", async () => {
  const box = sandbox();
  const old = { matcher: 'Bash', hooks: [{ command: `~/${LAUNCHER} hook codex 2>/dev/null || echo '{}'` }] };
  writeHome(box, '.codex/hooks.json', `{"hooks":{"PostToolUse":[${USER_HOOK},${JSON.stringify(old)}]}}`);
  expect((await box.spill(['doctor'])).stdout).toMatch(/^FAIL +codex .*older spill.*spill install codex/m);

  await succeed(box, 'install', 'codex');

  expect(readHome(box, '.codex/hooks.json')).toBe(`{"hooks":{"PostToolUse":[${USER_HOOK}]}}`);
  expect(await succeed(box, 'doctor')).toMatch(/^ok +codex/m);
});

const FOREIGN_PREFIX = '{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/usr/bin/audit"}}';

test.each([
  [['claude'], '{\n  "env": {},\n}', /not valid JSON \(.* on line 3\)/],
  [['claude'], '{} // note', /not valid JSON/],
  [['claude'], '[]', /its content is not an object/],
  [['claude'], '{"permissions":{"allow":"Bash"}}', /"permissions.allow" is not an array/],
  [['claude'], Buffer.from('{"a":"\xff"}', 'latin1'), /cannot be read/],
  [['claude'], FOREIGN_PREFIX, /already "\/usr\/bin\/audit"/],
  [['claude', '--project'], FOREIGN_PREFIX, /already "\/usr\/bin\/audit"/],
  [
    ['claude'],
    '{"env":{"CLAUDE_CODE_SHELL":"/bin/bash"}}',
    /CLAUDE_CODE_SHELL=\/bin\/bash spill install claude/,
  ],
  [['codex'], 'model = "x"\n[tui', /not valid TOML \(.* on line 2\)/],
  [['codex'], 'shell_environment_policy = 1', /cannot be edited/],
  [
    ['codex'],
    '[shell_environment_policy.set]\nBASH_ENV = "/my/env"',
    /BASH_ENV=\/my\/env spill install codex/,
  ],
  [['gemini'], '{"hooks":null}', /"hooks" is not an object/],
  [['opencode'], '// my own plugin', /not written by spill/],
])('install %j refuses %j and changes nothing', async (args, content, cause) => {
  const box = sandbox({ SHELL: '/bin/bash' });
  const path = writeHome(box, SETTINGS[args[0]], content);

  const { exitCode, stderr } = await box.spill(['install', ...args]);

  expect(exitCode).toBe(2);
  expect(stderr).toContain(path);
  expect(stderr).toMatch(cause);
  expect([...filesUnder(box.home), ...filesUnder(box.cwd)]).toEqual([SETTINGS[args[0]]]);
  expect(readHome(box, SETTINGS[args[0]])).toBe(String(content));
});

test('if the settings cannot be written, the scripts are taken back', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });
  writeHome(box, '.claude', 'a file where the folder should be');

  const { exitCode, stderr } = await box.spill(['install', 'claude']);

  expect(exitCode).toBe(2);
  expect(stderr).toContain('cannot be written');
  expect(filesUnder(box.home)).toEqual(['.claude']);
});

test('a dry run names each change and makes none', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });

  const text = await succeed(box, 'install', 'codex', '--dry-run');
  const json = JSON.parse(await succeed(box, 'install', 'codex', '--dry-run', '--json'));

  expect(text).toContain(
    `create ${join(box.home, SETTINGS.codex)}\n  + shell_environment_policy.set.BASH_ENV: `,
  );
  expect(json.files.map(({ path }) => path)).toEqual([
    join(box.home, LAUNCHER),
    join(box.home, CODEX_START_UP),
    join(box.home, SETTINGS.codex),
  ]);
  expect(readdirSync(box.home)).toEqual([]);

  await succeed(box, 'install', 'codex');
  expect(await succeed(box, 'uninstall', 'codex', '--dry-run')).toContain('remove ');
  expect(existsSync(join(box.home, SETTINGS.codex))).toBe(true);
});

test('any other agent gets a snippet on stdout, and no agent gets the list', async () => {
  const box = sandbox({ SHELL: '/bin/bash' });

  const [other, none] = await Promise.all([box.spill(['install', 'cursor']), box.spill(['install'])]);

  expect(other).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^## .*`spill -- <command>`/s) });
  expect(other.stderr).toContain('AGENTS.md');
  expect(none).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('claude, gemini, opencode, codex, copilot, pi'),
  });
  expect(readdirSync(box.home)).toEqual([]);
});
