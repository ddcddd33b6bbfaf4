import { chownSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { numberedLines, savedPath, seq } from '../support/replies.js';
import { filesUnder, sandbox, until } from '../support/sandbox.js';

test.each(['0', '777'])('folders are 0700 and files 0600 under umask %s', async (umask) => {
  const box = sandbox();
  const path = savedPath((await box.sh(`umask ${umask}; spill -- seq 50000`)).stdout);
  const mode = (target) => statSync(target).mode & 0o777;
  expect([box.store, dirname(path)].map(mode)).toEqual([0o700, 0o700]);
  expect(new Set(box.storeFiles().map((file) => mode(join(box.store, file))))).toEqual(new Set([0o600]));
});

test('the sidecar is versioned, and holds the run but not its environment', async () => {
  const box = sandbox({ API_KEY: 'hunter2' });
  const { stdout } = await box.spill(['--session', 's', '--call', 'c', 'sh', '-c', 'seq 9000; exit 2']);
  expect(savedPath(stdout)).toBe(join(box.store, 's/c.txt'));
  const json = readFileSync(join(box.store, 's/c.txt.meta.json'), 'utf8');
  expect(JSON.parse(json)).toMatchObject({
    version: 1,
    command: "sh -c 'seq 9000; exit 2'",
    cwd: box.cwd,
    exitCode: 2,
    lines: 9000,
  });
  expect(json).not.toContain('hunter2');
});

test('runs that start together get their own files', async () => {
  const box = sandbox();
  const counts = [9001, 9002, 9003, 9004, 9005, 9006];
  const results = await Promise.all(counts.map((count) => box.spill(['seq', String(count)])));
  expect(results.map(({ stdout }) => readFileSync(savedPath(stdout), 'utf8'))).toEqual(counts.map(seq));
});

test('past --max-file, the file stays within the cap and keeps the true end', async () => {
  const { stdout } = await sandbox().spill(['--max-file', '1MB', '-c', 'yes | head -c 5000000; echo LAST']);
  const saved = readFileSync(savedPath(stdout), 'utf8');
  expect(saved.length).toBeGreaterThan(0.99 * 2 ** 20);
  expect(saved.length).toBeLessThanOrEqual(2 ** 20);
  const [, head, dropped, tail] =
    /^([y\n]+)\[spill: ([\d,]+) bytes were dropped here\]\n([y\n]+LAST\n)$/.exec(saved);
  expect(head.length + Number(dropped.replaceAll(',', '')) + tail.length).toBe(5_000_005);
  expect(stdout).toMatch(/2,500,001 lines.*were dropped at line/);
  expect(stdout).toMatch(/\nLAST\n$/);
});

test('a store that is deleted during the run loses nothing', async () => {
  const box = sandbox();
  // rm fails if spill writes the sidecar at that moment.
  const line = 'seq 9000; read line; until rm -r "$SPILL_DIR" 2>/dev/null; do :; done; echo end';
  const run = box.start(['-c', line], { input: null });
  await until(() => box.storeFiles().some((file) => file.endsWith('.txt.part')));
  run.child.stdin.end('\n');
  expect(readFileSync(savedPath((await run.result).stdout), 'utf8')).toBe(`${seq(9000)}end\n`);
});

describe('when nothing can be saved, the excerpt comes from memory with the true status', () => {
  const RUN = `spill -- sh -c 'seq 900000; exit 4'`;

  function expectUnsaved({ exitCode, stdout, stderr }, cause) {
    expect({ exitCode, stderr, path: savedPath(stdout) }).toEqual({
      exitCode: 4,
      stderr: '',
      path: undefined,
    });
    expect(stdout).toMatch(cause);
    expectWithinBudget(stdout);
    const { shown, omitted } = numberedLines(stdout);
    expect(shown.size + omitted).toBe(900000);
    expect(shown.get(900000)).toBe('900000');
  }

  test('a store that cannot be made', async () => {
    expectUnsaved(await sandbox({ SPILL_DIR: '/dev/null/x' }).sh(RUN), /could not be saved.*ENOTDIR/);
  });

  test('writes that fail half way', async () => {
    const box = sandbox();
    expectUnsaved(await box.sh(`ulimit -f 2000; ${RUN}`), /could not be saved.*EFBIG/);
    expect(box.storeFiles()).toEqual([]);
  });

  test('a symlink planted as the default root', async () => {
    const box = sandbox({ SPILL_DIR: '' });
    symlinkSync(box.cwd, join(box.tmp, `spill-${process.getuid()}`));
    expectUnsaved(await box.sh(RUN), /is a link/);
    expect(readdirSync(box.cwd)).toEqual([]);
  });

  test('a symlink planted as the session', async () => {
    const box = sandbox({ SPILL_SESSION: 's' });
    mkdirSync(box.store);
    symlinkSync(box.cwd, join(box.store, 's'));
    expectUnsaved(await box.sh(RUN), /is a link/);
    expect(readdirSync(box.cwd)).toEqual([]);
  });

  test.runIf(process.getuid() === 0)("a default root that is someone else's", async () => {
    const box = sandbox({ SPILL_DIR: '' });
    mkdirSync(join(box.tmp, 'spill-0'));
    chownSync(join(box.tmp, 'spill-0'), 12345, 12345);
    expectUnsaved(await box.sh(RUN), /belongs to another user/);
    expect(filesUnder(box.tmp)).toEqual([]);
  });
});
