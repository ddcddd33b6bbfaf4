import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sandbox, until } from './sandbox.js';

export const HAS_TMUX = spawnSync('tmux', ['-V']).status === 0;

/** An interactive shell in a tmux server of the test's own, 30 rows high. */
export async function terminal({ columns = 120, env = {}, shell = ['bash', '--norc'] } = {}) {
  const box = sandbox({ PS1: 'ready> ', ...env });
  const tmux = (...args) =>
    spawnSync('tmux', ['-u', '-f', '/dev/null', '-S', join(box.top, 'tmux'), ...args], {
      env: box.env,
      encoding: 'utf8',
    }).stdout;
  tmux('new-session', '-d', '-x', String(columns), '-y', '30', '-c', box.cwd, ...shell);
  onTestFinished(() => void tmux('kill-server'));
  /** The scrollback and then the screen. */
  const screen = (...flags) => tmux('capture-pane', '-p', '-S', '-', ...flags);
  const see = (pattern) => {
    let text;
    return until(() => {
      text = screen();
      return pattern.test(text) && text;
    }).catch(() => Promise.reject(new Error(`${pattern} never showed in:\n${text}`)));
  };
  await see(/ready>/);
  return {
    box,
    screen,
    see,
    scrollbackLines: () => Number(tmux('display-message', '-p', '#{history_size}')),
    press: (...keys) => tmux('send-keys', ...keys),
    type: (line) => tmux('send-keys', line, 'Enter'),
  };
}
