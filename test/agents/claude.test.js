import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claudeTmpFolder } from '../../src/agents/claude/locations.js';
import { findTaskFile } from '../../src/agents/claude/output-file.js';
import { expectWithinBudget } from '../support/budget.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';
import {
  CLAUDE_SHELL,
  LAUNCHER,
  moveAway,
  pathWithoutSpill,
  readHome,
  succeed,
  writeHome,
} from './support/home.js';
import { BUILD_OUTPUT, BUILD_SCRIPT, ERROR, hintsIn, SOURCE_FILE } from './support/long-failure.js';
import { recorded } from './support/recorded.js';

const SESSION = 'f58fd92c-4186-4867-b883-e569db630df8';
const read = (path) => readFileSync(path, 'utf8');

/** Calls the installed shell as Claude Code does: one script, and one file in append mode for both outputs. */
async function claude(env) {
  const box = sandbox({ SHELL: '/bin/bash', CLAUDE_CODE_SESSION_ID: SESSION });
  await succeed(box, 'install', 'claude');
  Object.assign(box.env, env);
  box.write('build.sh', BUILD_SCRIPT);
  mkdirSync(join(box.tmp, 'claude-0'));
  const scripts = recorded('claude', { TOP: box.top });
  let calls = 0;

  function start(script) {
    const path = join(box.tmp, `${calls++}.output`);
    const fd = openSync(path, 'a');
    const child = spawn(join(box.home, CLAUDE_SHELL), ['-c', script], {
      cwd: box.cwd,
      env: box.env,
      stdio: ['ignore', fd, fd],
    });
    closeSync(fd);
    return { path, result: once(child, 'exit').then(([exitCode]) => ({ exitCode, text: read(path) })) };
  }
  const scriptFor = (line) =>
    scripts.build.replace("'sh ./build.sh'", () => `'${line.replaceAll("'", `'"'"'`)}'`);
  return { ...box, scripts, start, scriptFor, bash: (line) => start(scriptFor(line)).result };
}

test('a long failure becomes an excerpt with the error, the status and hints that need no PATH', async () => {
  const box = await claude();
  box.env.PATH = pathWithoutSpill(box);

  const { exitCode, text } = await box.start(box.scripts.build).result;

  expect(exitCode).toBe(3);
  expect(text).toMatch(/^\[spill: exit 3 /);
  expect(text).toContain(ERROR);
  expectWithinBudget(text);
  expect(dirname(savedPath(text))).toBe(join(box.store, SESSION));
  expect(read(savedPath(text))).toBe(BUILD_OUTPUT);
  expect(JSON.parse(read(`${savedPath(text)}.meta.json`))).toMatchObject({
    command: 'sh ./build.sh',
    cwd: box.cwd,
  });
  const hints = hintsIn(text, 'undeclared');
  expect(hints.program).toBe(join(box.home, LAUNCHER));
  expect((await box.bash(hints.read)).text).toContain('compiling module');
  expect((await box.bash(hints.grep)).text).toContain(ERROR);
});

test('in the sandbox, the output is saved under the TMPDIR that the script sets', async () => {
  const box = await claude({ SANDBOX_RUNTIME: '1', SPILL_DIR: undefined });

  const { text } = await box.start(box.scripts.sandboxedBuild).result;

  expect(dirname(savedPath(text))).toBe(join(box.tmp, 'claude-0', `spill-${process.getuid()}`, SESSION));
});

test('output passes through up to the limit for its status, and no further', async () => {
  const box = await claude();
  const print = (count, status) => box.bash(`head -c ${count} /dev/zero | tr '\\0' x; exit ${status}`);

  const results = await Promise.all([print(30_000, 0), print(11_000, 1), print(30_001, 0), print(11_001, 1)]);

  expect(results.slice(0, 2).map(({ text }) => text)).toEqual(['x'.repeat(30_000), 'x'.repeat(11_000)]);
  expect(results.slice(2).map(({ text }) => text.slice(0, 14))).toEqual(['[spill: exit 0', '[spill: exit 1']);
});

test('a lower threshold is honoured, and a budget that Claude Code would cut is not', async () => {
  const box = await claude({ SPILL_THRESHOLD: '100', SPILL_BUDGET: '20000' });

  const [small, failure] = await Promise.all([box.bash('seq 500'), box.bash('seq -f %080g 5000; exit 1')]);

  expect(small.text).toMatch(/^\[spill: exit 0/);
  expect(failure.text.length).toBeLessThanOrEqual(11_000);
});

test('cd, pipes, redirects, heredocs and unusual variables reach the shell as they are', async () => {
  const box = await claude({ 'odd.name': 'kept', SHELL: '/bin/false' });
  const line = 'seq 50000 | wc -l; seq 50000 > n.txt; x=$(seq 50000); printenv odd.name; mkdir sub; cd sub';

  const [mixed, quotes, heredoc] = await Promise.all(
    [box.scriptFor(line), box.scripts.quotes, box.scripts.heredoc].map((script) => box.start(script).result),
  );

  expect([mixed.text, quotes.text, heredoc.text]).toEqual(['50000\nkept\n', "it's $x\n", "it's\n"]);
  expect(read(join(box.cwd, 'n.txt'))).toBe(seq(50_000));
  expect(read(box.scripts.build.split('>| ').at(-1))).toBe(`${box.cwd}/sub\n`);
  expect(await box.bash('kill -KILL $$')).toEqual({ exitCode: 137, text: '' });
});

test("a running command's output is live, and a background process can write after the excerpt", async () => {
  const box = await claude();
  const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;
  const { path, result } = box.start(
    box.scriptFor(`(${waitFor('later')}; echo late) & seq 50000; ${waitFor('go')}`),
  );

  await until(() => read(path) === seq(50_000));
  box.write('go', '');
  const { text } = await result;
  box.write('later', '');

  expect(text).toMatch(/^\[spill: exit 0/);
  await until(() => read(path) === `${text}late\n`);
});

test("spill's own calls are not runs, and a run that fitted hides an older one", async () => {
  const box = await claude();
  await box.bash('seq 50000; exit 1');

  expect((await box.bash('spill read --lines 7-7')).text).toMatch(/\t7$/m);
  expect((await box.bash('cd . && spill read --raw --budget 200k | cat')).text).toContain(seq(50_000));
  box.write('test.sh', 'spill -- seq 60000');
  expect((await box.bash('sh test.sh')).text.match(/\[spill: exit/g)).toHaveLength(1);
  expect((await box.bash('spill read --tail 1')).text).toMatch(/\t60000$/m);

  await box.bash('echo short');
  expect(await box.bash('spill read')).toMatchObject({
    exitCode: 2,
    text: expect.stringContaining('(exit 0) fitted'),
  });
});

test.each([
  ['spill is uninstalled', (box) => succeed(box, 'uninstall', 'claude')],
  [
    'spill is gone',
    (box) => {
      moveAway(box, 'entry');
      box.env.PATH = pathWithoutSpill(box);
    },
  ],
  [
    'Node is broken',
    (box) => writeHome(box, LAUNCHER, '#!/bin/sh\necho noise; echo noise >&2; kill -SEGV $$'),
  ],
  ['a variable is bad', () => {}, { SPILL_BUDGET: 'lots' }],
  ['the store is unusable', () => {}, { SPILL_DIR: '/dev/null/x' }],
  ['spill is disabled', () => {}, { SPILL_DISABLE: '1' }],
])('when %s, the command runs once and its output is untouched', async (_, breakIt, env) => {
  const box = await claude(env);
  await breakIt(box);

  const { exitCode, text } = await box.start(box.scripts.build).result;

  expect(exitCode).toBe(3);
  expect(text === BUILD_OUTPUT).toBe(true);
  expect(read(join(box.cwd, 'runs'))).toBe('ran\n');
});

test("once spill and Node have moved, those on the PATH are used, whatever the project's NODE_OPTIONS", async () => {
  const box = await claude({ NODE_OPTIONS: '--require ./missing.js' });
  moveAway(box, 'entry');
  moveAway(box, 'node');

  expect((await box.bash('seq 50000')).text).toMatch(/^\[spill: exit 0/);
});

test('any other use of the shell keeps its input and output, and does not start spill', async () => {
  const box = await claude();
  writeHome(box, LAUNCHER, '#!/bin/sh\necho started > ~/started');

  const other = await box.sh(`~/${CLAUDE_SHELL} -c 'cat; seq 50000; echo $SHELL >&2; exit 2'`, {
    input: 'in\n',
  });
  const probe = await box.sh(`~/${CLAUDE_SHELL} -c "$SCRIPT"`, { env: { SCRIPT: box.scripts.word } });

  expect(other).toMatchObject({ exitCode: 2, stdout: `in\n${seq(50_000)}`, stderr: '/bin/bash\n' });
  expect(probe.stdout).toBe(`${box.cwd}\n`);
  expect(readHome(box, 'started')).toBeUndefined();
});

test('output that fits starts no Node, unless its command has a saved run to be compared with', async () => {
  const box = await claude();
  writeHome(box, LAUNCHER, readHome(box, LAUNCHER).replace('\n', '\necho >> ~/starts\n'));
  const starts = () => readHome(box, 'starts')?.length ?? 0;

  await Promise.all(['true', 'seq 6000', 'seq 2000; exit 1'].map(box.bash));
  expect(starts()).toBe(0);
  await box.bash('sh build.sh');
  await box.bash('echo other');
  expect(starts()).toBe(1);
  box.write('build.sh', 'echo all is well');
  expect((await box.bash('sh build.sh')).text).toBe('all is well\n');

  expect(starts()).toBe(2);
  expect(await box.bash('spill diff')).toMatchObject({ text: expect.stringContaining('discount') });
});

test('pgrep does not find the command in its own shell', async () => {
  const box = await claude();

  expect(await box.bash(`pgrep -f absent-${process.pid}; echo $?`)).toEqual({ exitCode: 0, text: '1\n' });
});

test('a file just over the limit gets that much room, and a huge one the ordinary budget', async () => {
  const box = await claude();
  box.write('rates.js', SOURCE_FILE);

  const [near, huge] = await Promise.all(['cat rates.js', 'cat rates.js rates.js rates.js'].map(box.bash));

  expect(near.text).toMatch(/^\[spill: exit 0/);
  expect(Buffer.byteLength(near.text)).toBeGreaterThan(28_000);
  expect(Buffer.byteLength(near.text)).toBeLessThanOrEqual(30_000);
  expectWithinBudget(huge.text);
});

test('an image is left for Claude Code, and secret output is excerpted with no copy', async () => {
  const box = await claude({ SPILL_SENSITIVITY: 'secret' });

  const [image, secret] = await Promise.all([
    box.bash('printf "data:image/png;base64,%050000d" 0'),
    box.bash('seq 50000'),
  ]);

  expect(image.text).toHaveLength(50_022);
  expect(secret.text).toMatch(/^\[spill: exit 0.*secret/s);
  expect(box.storeFiles()).toEqual([]);
});

test("where /dev/fd cannot reopen the output file, it is found among the session's tasks", () => {
  const box = sandbox();
  vi.stubEnv('CLAUDE_CODE_TMPDIR', box.cwd).stubEnv('CLAUDE_CODE_SESSION_ID', SESSION);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [, path] = ['a', 'b', 'c'].map((id) =>
    box.write(`claude-${process.getuid()}/-work/${SESSION}/tasks/${id}.output`, ''),
  );
  const fd = openSync(path, 'a');
  onTestFinished(() => closeSync(fd));

  expect(findTaskFile(fd)).toBe(path);
  rmSync(path);
  expect(() => findTaskFile(fd)).toThrow('not found');
});

test("on macOS, Claude Code's temporary folder is under /tmp, whatever TMPDIR says", () => {
  vi.stubEnv('TMPDIR', '/var/folders/ab/T');
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => {
    platform.mockRestore();
    vi.unstubAllEnvs();
  });

  expect(claudeTmpFolder({})).toBe(`/tmp/claude-${process.getuid()}`);
  expect(claudeTmpFolder({ CLAUDE_CODE_TMPDIR: '/else' })).toBe(`/else/claude-${process.getuid()}`);
});
