import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linuxTest, posixTest } from '../support/platform.js';
import { isAlive, lineIn } from '../support/processes.js';
import { seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';

describe('a write that fails', () => {
  linuxTest.each([
    ['spill -- echo hi > /dev/full', 2],
    ['spill --tee -- echo hi > /dev/full', 2],
    ['spill -c "echo hi; exit 7" > /dev/full', 7],
    ['spill -- seq 9000; ulimit -f 10; spill read --raw > copy', 2],
    ['spill --help > /dev/full', 2],
  ])('is no success: %s', async (line, exitCode) => {
    const result = await sandbox().sh(line);
    expect(result).toMatchObject({
      exitCode,
      stderr: expect.stringMatching(/^spill: .*not be written.*\n$/),
    });
  });

  linuxTest('counts for the command’s stderr, and not for spill’s own remarks', async () => {
    const line =
      'spill -c "echo hi >&2" 2> /dev/full; echo $?; spill -- seq 9000 > out 2> /dev/full; echo $?';
    expect((await sandbox().sh(line)).stdout).toBe('2\n0\n');
  });
});

describe('when stdout got an excerpt, stderr', () => {
  const WARNING = /^\[spill: stdout got an excerpt.*\]\n$/;

  posixTest.each([
    'spill -- seq 9000 > out',
    'spill -- seq 9000 | cat',
    'x=$(spill -- seq 9000)',
    '{ spill -- seq 9000 | cat > out; } 2>&1 | cat >&2',
  ])('says so: %s', async (line) => {
    expect((await sandbox().sh(line)).stderr).toMatch(WARNING);
  });

  linuxTest.each([
    'spill -- seq 9000',
    'spill --tee -- seq 9000 > out',
    'spill -- seq 9 > out',
    // Two pipes from one caller, as a harness gives them.
    '{ spill -- seq 9000; true; } > >(cat) 2> >(cat >&2) | cat',
  ])('is quiet: %s', async (line) => {
    expect((await sandbox().sh(line)).stderr).toBe('');
  });
});

describe('with --tee', () => {
  posixTest.each(['spill --tee -- yes', 'yes | spill --tee'])(
    '%s ends when its reader has gone',
    async (line) => {
      expect(await sandbox().sh(`${line} | head -1`)).toMatchObject({ stdout: 'y\n', stderr: '' });
    },
  );

  /** Starts an endless writer whose output nobody reads. */
  async function startStalled(flags) {
    const box = sandbox();
    const run = box.start(['--tee', ...flags, '-c', 'echo $$ > ready; exec yes']);
    run.child.stdout.pause();
    return { box, ...run, pid: Number(await lineIn(join(box.cwd, 'ready'))) };
  }

  posixTest(
    'a stalled reader holds the command back, but not its timeout, and then gets everything',
    async () => {
      const run = await startStalled(['--timeout', '500ms']);
      await until(() => !isAlive(run.pid));
      run.child.stdout.resume();
      const { exitCode, stdout } = await run.result;
      const saved = readFileSync(
        join(
          run.box.store,
          run.box.storeFiles().find((file) => file.endsWith('.txt')),
        ),
        'utf8',
      );
      expect(exitCode).toBe(124);
      expect(saved.length).toBeLessThan(20e6);
      expect(stdout.startsWith(`${saved}\n[spill: exit 124`)).toBe(true);
    },
  );

  posixTest('a stalled reader does not keep TERM from ending the command and spill', async () => {
    const run = await startStalled([]);
    run.child.kill('SIGTERM');
    await until(() => run.child.signalCode);
    expect([run.child.signalCode, isAlive(run.pid)]).toEqual(['SIGTERM', false]);
  });

  test('a slow reader loses nothing', async () => {
    const { stdout } = await sandbox().sh('spill --tee -- seq 600000 | { sleep 0.5; cat; }');
    expect(stdout.startsWith(seq(600000))).toBe(true);
  });
});
