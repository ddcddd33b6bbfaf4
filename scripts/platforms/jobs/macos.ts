import assert from 'node:assert/strict';
import { closeSync, openSync, symlinkSync } from 'node:fs';
import { countLostEndings, expectTimeoutToEndTree } from './running.js';
import type { Jobs } from './workshop.js';

export const MACOS_JOBS: Jobs = {
  async 'the command can reopen /dev/stderr'(shop) {
    const result = await shop.spill(['--', 'sh', '-c', 'echo one >&2; echo two > /dev/stderr']);
    assert.deepEqual(result, { status: 0, stdout: '', stderr: 'one\ntwo\n' });
  },

  async 'the command keeps the descriptors that it was given'(shop) {
    shop.write('file', 'c\n');
    shop.write('reader', 'cat <&5');
    // The model closes only descriptors below 16, where macOS closes all.
    const line = 'spill -- cat <(echo a) /dev/fd/4 4< <(echo b); spill -- sh reader 5< file';
    assert.deepEqual(await shop.run('bash', ['-c', line]), { status: 0, stdout: 'a\nb\nc\n', stderr: '' });
  },

  async 'make’s jobserver reaches a wrapped make'(shop) {
    shop.write('Makefile', 'all:\n\t+spill -- $(MAKE) -s -f sub.mk\n');
    shop.write('sub.mk', 'all:\n\t@echo made\n');
    assert.deepEqual(await shop.shell('make -s -j4'), { status: 0, stdout: 'made\n', stderr: '' });
  },

  async '--timeout ends descendants where a sandbox refuses ps'(shop) {
    shop.write('bin/ps', '#!/bin/sh\necho "ps: Operation not permitted" >&2; exit 1\n');
    await expectTimeoutToEndTree(shop);
  },

  async 'a background process neither holds spill up nor dies'(shop) {
    const line = 'spill -c "(sleep 2; echo late; echo lived > file) & echo started"; sleep 3; cat file';
    assert.equal((await shop.shell(line)).stdout, 'started\nlived\n');
  },

  async 'without perl too, a Node child keeps its last line'(shop) {
    symlinkSync('/usr/bin/mkfifo', shop.path('bin/mkfifo'));
    assert.equal(await countLostEndings(shop, 200, { PATH: shop.path('bin') }), 0);
  },

  async 'Claude Code’s shell excerpts an output that it may only append to'(shop) {
    const env = { CLAUDE_CODE_TMPDIR: shop.path('tmp'), CLAUDE_CODE_SESSION_ID: 'one', SHELL: '/bin/bash' };
    assert.equal((await shop.spill(['install', 'claude'], { env })).status, 0);
    const shell = JSON.parse(shop.read('home/.claude/settings.json') ?? '').env.CLAUDE_CODE_SHELL;
    const output = `tmp/claude-${process.getuid?.()}/project/one/tasks/call.output`;
    const fd = openSync(shop.write(output, ''), 'a');
    const script = `true && eval 'seq 50000; exit 3' && pwd -P >| '${shop.path('cwd')}'`;
    const { status } = await shop.run(shell, ['-c', script], { env, stdio: ['ignore', fd, fd] });
    closeSync(fd);
    assert.equal(status, 3);
    assert.match(shop.read(output)?.slice(0, 40) ?? '', /^\[spill: exit 3/);
  },
};
