import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../src/capture/raw-bytes.js';
import { run } from '../../src/index.js';
import { linuxTest } from '../support/platform.js';
import { isAlive, lineIn } from '../support/processes.js';
import { savedPath } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';

const TOOLS = ['bash', 'sh', 'mkfifo', 'rm', 'printenv', 'sleep', 'nohup'];

/** A sandbox whose PATH has a few tools, as a small container image's has. */
function sandboxWith(tools) {
  const box = sandbox();
  const bin = join(box.top, 'bin');
  const paths = execFileSync('bash', ['-c', `type -P ${tools.join(' ')}`], { encoding: 'utf8' }).split('\n');
  for (const [at, tool] of tools.entries()) symlinkSync(paths[at], join(bin, tool));
  symlinkSync(process.execPath, join(bin, 'node'));
  box.env.PATH = bin;
  return box;
}

describe.each([
  ['with perl', [...TOOLS, 'perl']],
  ['without perl', TOOLS],
])('%s', (_, tools) => {
  linuxTest('death by a real-time signal is not exit 0', async () => {
    // Several at once, so that some commands die before their spill has run again.
    const box = sandboxWith(tools);
    const runs = Array.from({ length: 10 }, () => box.spill(['--json', 'sh', '-c', 'kill -34 $$']));
    for (const { stdout, exitCode } of await Promise.all(runs)) {
      expect(exitCode).toBe(162);
      expect(JSON.parse(stdout)).toMatchObject({ state: 'signalled', signal: 'SIG34' });
    }
  });

  linuxTest('arguments and variables that are not UTF-8 arrive byte for byte', async () => {
    const box = sandboxWith(tools);
    const { stdoutBytes } = await box.sh(String.raw`
      : > $'caf\xe9'; : > $'caf\xe8'; : > $'caf\xe7 it\'s'; : > café
      spill -- rm $'caf\xe9' $'caf\xe8'; spill $'--shell=rm "caf\xe7 it\'s"'
      X=$'a\xe9\n' spill -- printenv X`);
    expect(stdoutBytes).toEqual(Buffer.from('a\xe9\n\n', 'latin1'));
    expect(readdirSync(box.cwd)).toEqual(['café']);
  });

  linuxTest('a Node child that writes 900 KB and exits keeps its last line', async () => {
    const script =
      'for (let i = 0; i < 18; i++) console.log("x".repeat(5e4)); console.log("end"); process.exit(1)';
    const { stdout } = await sandboxWith(tools).spill(['--', 'node', '-e', script]);
    expect(readFileSync(savedPath(stdout), 'utf8').slice(18 * 50_001)).toBe('end\n');
  });

  linuxTest('a command that runs no Node has its own NODE_OPTIONS', async () => {
    expect((await sandboxWith(tools).spill(['--', 'printenv', 'NODE_OPTIONS'])).exitCode).toBe(1);
  });

  linuxTest('Ctrl-C reaches the command once, and killing spill ends it', async () => {
    const box = sandboxWith(tools);
    const line = 'trap "echo >> got" INT; sleep 0.3; echo $$ > ready; while :; do sleep 0.05; done';
    const { child } = box.start(['--', 'sh', '-c', line], { detached: true });
    const pid = Number(await lineIn(join(box.cwd, 'ready')));
    process.kill(-child.pid, 'SIGINT');
    // A second delivery would come 200 ms after the first.
    await new Promise((resolve) => setTimeout(resolve, 600));
    child.kill('SIGKILL');
    await until(() => !isAlive(pid));
    expect(readFileSync(join(box.cwd, 'got'), 'utf8')).toBe('\n');
  });
});

linuxTest('a broken perl is passed over, and the command runs once', async () => {
  const box = sandboxWith(TOOLS);
  symlinkSync('/bin/true', join(box.top, 'bin/perl'));
  expect((await box.spill(['-c', 'echo ran >> log; exit 3'])).exitCode).toBe(3);
  expect(readFileSync(join(box.cwd, 'log'), 'utf8')).toBe('ran\n');
});

linuxTest('perl’s own variables reach the command and do not affect spill', async () => {
  const box = sandbox({ PERL5OPT: '-Mnowhere', LC_ALL: 'xx_YY' });
  expect(await box.spill(['--', 'printenv', 'PERL5OPT'])).toMatchObject({
    stdout: '-Mnowhere\n',
    stderr: '',
  });
});

linuxTest('the command starts with no signal ignored or blocked', async () => {
  const line = 'grep -E "Sig(Ign|Blk)" /proc/self/status';
  const box = sandbox();
  expect((await box.sh(`spill -- ${line}`)).stdout).toBe((await box.sh(line)).stdout);
});

linuxTest('make’s jobserver reaches a wrapped make', async () => {
  const box = sandbox();
  box.write('Makefile', 'all:\n\t+spill -- $(MAKE) -s -f sub.mk\n');
  box.write('sub.mk', 'all:\n\t@echo made\n');
  expect(await box.sh('make -s -j4')).toMatchObject({ exitCode: 0, stdout: 'made\n', stderr: '' });
});

test('any arguments and variables arrive as they were given', async () => {
  const { store, cwd } = sandbox();
  mkdirSync(store);
  const word = fc.string({ unit: 'grapheme', maxLength: 12 }).filter((text) => !text.includes('\0'));
  await fc.assert(
    fc.asyncProperty(fc.array(word, { maxLength: 5 }), word, async (words, value) => {
      expect(bytesOf(value)).toEqual(Buffer.from(value));
      const command = ['sh', '-c', 'printf "<%s>" "$VALUE" "$@"', 'sh', ...words];
      const { text } = await run(command, { dir: store, cwd, env: { PATH: process.env.PATH, VALUE: value } });
      expect(text).toBe([value, ...words].map((text) => `<${text}>`).join(''));
    }),
    { numRuns: 25 },
  );
});

test('the advice for a leading variable keeps the whole command', async () => {
  const result = await sandbox().spill(['--', 'FOO=1', 'env', '-u', 'a b']);
  expect(result.exitCode).toBe(127);
  expect(result.stderr).toContain('FOO=1 env -u ');
});
