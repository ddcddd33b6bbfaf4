import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../src/index.ts';
import { posixTest } from '../support/platform.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const ONE_LINE = /^spill: [^\n]+\n$/;

test.each([
  [['--bugdet', '5'], {}, /unknown option '--bugdet'.*--budget/],
  [['--budget', 'lots'], {}, /--budget needs a whole number.*"lots"/],
  [['--budget', '5'], {}, /from 100/],
  [['--head', '101'], {}, /--head/],
  [['--timeout', '7'], {}, /--timeout needs a duration with a unit/],
  [['--max-file', '3 parsecs'], {}, /--max-file needs a size/],
  [['--session', '../up'], {}, /--session needs an id/],
  [['--call', ''], {}, /--call needs an id/],
  [['--sensitivity', 'top'], {}, /public, internal, secret/],
  [['--tee', '--trust', 'web-search'], {}, /outside its envelope/],
  [['-c', 'true'], {}, /whole line as one argument/],
  [[], { SPILL_BUDGET: '\x1b[2Jx' }, /SPILL_BUDGET needs .* got "x"/],
  [[], { SPILL_TTL: '7' }, /SPILL_TTL needs a duration/],
  [[], { SPILL_TEE: 'maybe' }, /SPILL_TEE needs 1 or 0/],
])('%j %j exits 125 before anything runs', async (flags, env, cause) => {
  const box = sandbox(env);
  const result = await box.spill([...flags, '--', 'touch', 'ran']);
  expect(result).toMatchObject({ exitCode: 125, stdout: '', stderr: expect.stringMatching(ONE_LINE) });
  expect(result.stderr).toMatch(cause);
  expect(readdirSync(box.cwd)).toEqual([]);
});

posixTest.each([
  [['--', 'cd', '/'], 127, /builtin.*-c.*caller's shell/],
  [['--', 'npm test'], 127, /spill -c 'npm test'/],
  [['--', 'no-such-program'], 127, /no-such-program: command not found/],
  [['--', ''], 127, /empty/],
  [['--', './plain'], 126, /permission denied/],
  [['--', './crlf'], 126, /interpreter/],
  [['lsit', '--all'], 127, /Did you mean `spill list --all`\?/],
  [['plain'], 127, /`spill show plain`/],
  [['FOO=1', 'env'], 127, /FOO=1 env/],
  [['--'], 125, /no command/],
])('%j exits %i with the cause', async (args, exitCode, cause) => {
  const box = sandbox();
  box.write('plain', 'echo hi');
  chmodSync(box.write('crlf', '#!/bin/sh\r\necho hi\r\n'), 0o755);
  const result = await box.spill(args);
  expect(result).toMatchObject({ exitCode, stderr: expect.stringMatching(ONE_LINE) });
  expect(result.stderr).toMatch(cause);
});

test('a call id in use is refused, and its output is kept', async () => {
  const box = sandbox();
  const first = await box.spill(['--call', 'build', 'seq', '9000']);
  const second = await box.spill(['--call', 'build', 'touch', 'ran']);
  expect(second).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('exists already') });
  expect(readFileSync(savedPath(first.stdout), 'utf8')).toBe(seq(9000));
});

test('an empty variable is unset', async () => {
  const box = sandbox({ SPILL_BUDGET: '', SPILL_TIMEOUT: '', SPILL_DISABLE: '', SPILL_SESSION: '' });
  expect((await box.spill(['seq', '9000'])).stdout).toMatch(/^\[spill: exit 0/);
});

test("a library caller's error names the option by its key", async () => {
  await expect(run(['true'], { maxFile: 'lots' })).rejects.toThrow(/^maxFile needs a size/);
});
