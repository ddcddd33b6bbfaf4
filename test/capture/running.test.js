import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linuxTest, posixTest } from '../support/platform.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';

describe('the command keeps', () => {
  test('its arguments', async () => {
    const box = sandbox();
    const result = await box.spill(['--', 'printf', '<%s>\n', 'two words', '', 'p>q', '*', '--help']);
    expect(result.stdout).toBe('<two words>\n<>\n<p>q>\n<*>\n<--help>\n');
    expect([readdirSync(box.cwd), box.storeFiles(), readdirSync(box.tmp)]).toEqual([[], [], []]);
  });

  test('its own options when -- is left out', async () => {
    expect((await sandbox().spill(['--budget', '1k', 'echo', '--json', '-c'])).stdout).toBe('--json -c\n');
  });

  test('its stdin', async () => {
    expect((await sandbox().sh('printf abcde | spill -- wc -c')).stdout.trim()).toBe('5');
  });

  posixTest('its environment', async () => {
    const box = sandbox({ 'odd.name': 'kept' });
    const lines = (await box.spill(['--', 'env'])).stdout.trimEnd().split('\n');
    expect(lines.sort()).toEqual(
      Object.entries(box.env)
        .map(([name, value]) => `${name}=${value}`)
        .sort(),
    );
  });

  linuxTest('the descriptors that it was given, and gets none of spill’s', async () => {
    const box = sandbox();
    expect((await box.sh('spill -- sh -c "cat <&3; cat <&7" 3<<<three 7< <(echo seven)')).stdout).toBe(
      'three\nseven\n',
    );
    expect((await box.sh('spill -- ls /dev/fd')).stdout).toBe((await box.sh('ls /dev/fd')).stdout);
  });

  test.each([
    ['exit 0', 0],
    ['exit 3', 3],
    ['seq 50000; exit 255', 255],
    ['kill -TERM $$', 143],
    ['seq 50000; kill -KILL $$', 137],
  ])('its status: %s', async (line, exitCode) => {
    expect((await sandbox().spill(['--', 'sh', '-c', line])).exitCode).toBe(exitCode);
  });

  test('its status when the reader has gone', async () => {
    const result = await sandbox().sh('spill -c "seq 1000000; exit 7" | true; exit $PIPESTATUS');
    expect(result).toMatchObject({ exitCode: 7, stderr: '' });
  });
});

describe('output that fits', () => {
  test('passes byte for byte, each stream to its own', async () => {
    const result = await sandbox().spill(['-c', String.raw`printf '\033[31m\377\000a\r'; printf warn >&2`]);
    expect(result.stdoutBytes).toEqual(Buffer.from('\x1b[31m\xff\0a\r', 'latin1'));
    expect(result.stderr).toBe('warn');
  });

  test('keeps the order of stdout and stderr when they lead to one place', async () => {
    const result = await sandbox().sh(
      `spill -- sh -c 'for i in $(seq 150); do echo o$i; echo e$i >&2; done' 2>&1`,
    );
    expect(result.stdout).toBe(seq(150).replace(/(\d+)\n/g, 'o$1\ne$1\n'));
  });

  test('leaves no file, even after a slow run', async () => {
    const box = sandbox();
    const run = box.start(['-c', 'echo one; read line'], { input: null });
    await until(() => box.storeFiles().some((file) => file.endsWith('.txt.part')));
    run.child.stdin.end('\n');
    expect((await run.result).stdout).toBe('one\n');
    expect(box.storeFiles()).toEqual([]);
  });
});

describe('nothing is lost', () => {
  test('when the child reopens /dev/stderr', async () => {
    const result = await sandbox().sh(`spill -- bash -c 'seq 9000; echo x > /dev/stderr' 2>&1`);
    expect(result.exitCode).toBe(0);
    expect(readFileSync(savedPath(result.stdout), 'utf8')).toBe(`${seq(9000)}x\n`);
  });

  test('when a Node child calls process.exit()', async () => {
    const script = 'console.log("x".repeat(9e5)); console.log("end"); process.exit(1)';
    const result = await sandbox().spill(['--', process.execPath, '-e', script]);
    expect(readFileSync(savedPath(result.stdout), 'utf8')).toBe(`${'x'.repeat(9e5)}\nend\n`);
  });

  test('from a background process that ends soon after the child', async () => {
    const result = await sandbox().spill([
      '-c',
      '(for i in 1 2 3 4 5 6; do sleep 0.02; echo late$i; done) &',
    ]);
    expect(result.stdout).toContain('late6');
  });

  posixTest.each([[['mkfifo']], [['perl']], [[]]])('with only %j to make pipes', async (tools) => {
    const box = sandbox();
    const bin = dirname(box.write('only/.keep', ''));
    for (const tool of [...tools, 'seq'])
      symlinkSync((await box.sh(`command -v ${tool}`)).stdout.trim(), join(bin, tool));
    const result = await box.spill(['--', '/bin/sh', '-c', 'seq 50000; exit 5'], { env: { PATH: bin } });
    expect(result.exitCode).toBe(5);
    expect(readFileSync(savedPath(result.stdout), 'utf8')).toBe(seq(50000));
    expect(readdirSync(box.tmp)).toEqual([]);
  });
});

posixTest('a background process neither holds spill up nor dies at its next write', async () => {
  const box = sandbox();
  await box.sh('mkfifo gate');
  const result = await box.spill(['-c', '(read go < gate; seq 400000 && touch survived) & echo started']);
  expect(result.stdout).toBe('started\n');
  expect(result.stderr).toMatch(/background process.*not saved/);
  await box.sh('echo > gate');
  await until(() => readdirSync(box.cwd).includes('survived'));
});

describe('standard input', () => {
  test.each(['seq 50000 | spill', 'seq 50000 > log; spill < log'])('is excerpted: %s', async (line) => {
    const result = await sandbox().sh(line);
    expect(result.exitCode).toBe(0);
    expect(result.stdout).toMatch(/^\[spill: status unknown\. .* 50,000 lines/);
    expect(readFileSync(savedPath(result.stdout), 'utf8')).toBe(seq(50000));
  });

  test('passes through when it fits', async () => {
    expect((await sandbox().sh('echo small | spill')).stdout).toBe('small\n');
  });
});

describe('live output', () => {
  test('--tee streams everything, then adds the excerpt', async () => {
    const run = sandbox().start(['--tee', '-c', 'seq 9000; read line'], { input: null });
    await until(() => run.soFar().stdout === seq(9000));
    run.child.stdin.end('\n');
    expect((await run.result).stdout.slice(seq(9000).length)).toMatch(/^\n\[spill: exit 0/);
  });

  test('--tee prints small output once', async () => {
    expect((await sandbox().spill(['--tee', 'echo', 'once'])).stdout).toBe('once\n');
  });

  test('a question shows while the command waits, unless --quiet', async () => {
    const ask = ['-c', 'printf "Overwrite? "; read answer'];
    const quiet = sandbox().start(['--quiet', ...ask], { input: null });
    const loud = sandbox().start(ask, { input: null });
    await until(() => loud.soFar().stderr.includes('Overwrite?'));
    for (const run of [quiet, loud]) run.child.stdin.end('y\n');
    expect(await quiet.result).toMatchObject({ stdout: 'Overwrite? ', stderr: '' });
  });

  test('SPILL_DISABLE captures nothing', async () => {
    const box = sandbox({ SPILL_DISABLE: '1' });
    expect(await box.spill(['-c', 'seq 50000; exit 3'])).toMatchObject({ exitCode: 3, stdout: seq(50000) });
    expect((await box.sh('seq 50000 | spill')).stdout).toBe(seq(50000));
    expect(box.storeFiles()).toEqual([]);
  });
});
