import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { save } from '../support/reading.js';
import { sandbox } from '../support/sandbox.js';
import { HAS_TMUX, terminal } from '../support/terminal.js';

const NO_FILES = ':4';
const FILES = ':0';

test.each([
  [['st'], ['stop', NO_FILES]],
  [
    ['complete', 'z'],
    ['zsh', NO_FILES],
  ],
  [['--det'], ['--detach', NO_FILES]],
  [
    ['wait', '--f'],
    ['--for', '--fixed-strings', NO_FILES],
  ],
  [
    ['read', ''],
    ['build', NO_FILES],
  ],
  [
    ['grep', '-i', 'error', 'b'],
    ['build', NO_FILES],
  ],
  [['show', 'ci.l'], [FILES]],
  [['--', 'cat', ''], [FILES]],
])('%j completes to %j', async (words, offered) => {
  const box = sandbox();
  for (const call of ['build', 'b$(true)']) await save(box, 'text', { call });

  const { stdout } = await box.spill(['complete', '--', ...words]);

  expect(stdout.match(/^[^\t\n]+/gm)).toEqual(offered);
});

test.runIf(HAS_TMUX && spawnSync('zsh', ['--version']).status === 0)(
  'Tab completes an id in zsh',
  async () => {
    const { box, type, press, see } = await terminal({ shell: ['zsh', '-f'] });
    await save(box, 'text', { call: 'nightly' });
    type('autoload -U compinit; compinit -u; source <(spill complete zsh); echo loaded $?');
    await see(/loaded 0/);
    press('spill read nig', 'Tab');

    expect(await see(/spill read nightly/)).toBeTruthy();
  },
);
