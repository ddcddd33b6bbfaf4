import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive, lineIn } from '../support/processes.js';
import { sandbox, until } from '../support/sandbox.js';

/** An interactive bash in a tmux server of the test's own. */
async function terminal(columns = 120) {
  const box = sandbox({ PS1: 'ready> ' });
  const tmux = (...args) =>
    spawnSync('tmux', ['-u', '-f', '/dev/null', '-S', join(box.top, 'tmux'), ...args], {
      env: box.env,
      encoding: 'utf8',
    }).stdout;
  tmux('new-session', '-d', '-x', String(columns), '-y', '30', '-c', box.cwd, 'bash', '--norc');
  onTestFinished(() => void tmux('kill-server'));
  const screen = (...flags) => tmux('capture-pane', '-p', '-S', '-', ...flags);
  const see = (pattern) => until(() => pattern.test(screen()) && screen());
  await see(/ready>/);
  return {
    box,
    screen,
    see,
    press: (key) => tmux('send-keys', key),
    type: (line) => tmux('send-keys', line, 'Enter'),
  };
}

describe.runIf(spawnSync('tmux', ['-V']).status === 0)('in a terminal', () => {
  test('bare spill prints the help', async () => {
    const { type, see } = await terminal();
    type('spill');
    expect(await see(/Commands/)).toMatch(/Usage: spill[\s\S]*Examples:/);
  });

  test('Ctrl-C reaches the child once, and its status is kept', async () => {
    const { box, type, press, see } = await terminal();
    box.write(
      'child.cjs',
      `let count = 0; console.log('listening'); setTimeout(() => {}, 60000);
      process.on('SIGINT', () => { count++; setTimeout(() => { console.log('count', count); process.exit(9); }, 600); });`,
    );
    type('spill node child.cjs; echo status $?');
    await see(/1 line · listening/);
    press('C-c');
    expect(await see(/status \d/)).toMatch(/count 1\nstatus 9/);
  });

  test('Ctrl-C stops a loop, even when the child has left the foreground group', async () => {
    const { type, press, see } = await terminal();
    type(`for n in 1 2; do spill timeout 60 sh -c 'echo round $0; sleep 60' $n; done`);
    await see(/· round 1/);
    press('C-c');
    expect(await see(/round 1\n+ready>\s*$/)).not.toContain('round 2');
  });

  test('Ctrl-Z stops both, and fg goes on', async () => {
    const { type, press, see } = await terminal();
    type(`spill -c 'echo asking; read answer; echo got $answer'`);
    await see(/· asking/);
    press('C-z');
    await see(/Stopped/);
    type('fg; echo status $?');
    type('yes');
    expect(await see(/status \d/)).toMatch(/got yes\nstatus 0/);
  });

  test('a /dev/tty prompt works beside the status line, which leaves no trace', async () => {
    const { type, see } = await terminal();
    type(
      `clear; spill --timeout 1h -c 'printf "Password: " > /dev/tty; read word < /dev/tty; echo got $word'`,
    );
    await see(/^Password:\nspill [\d.]+s · 0 lines/m);
    type('sesame');
    expect(await see(/got sesame\nready>/)).toMatch(/^Password: sesame\ngot sesame\nready>\s*$/m);
  });

  test('a timeout ends the descendants', async () => {
    const { box, type, see } = await terminal();
    type(`spill --timeout 1s -c 'sleep 60 & echo $! > pid; wait'; echo status $?`);
    await see(/status 124/);
    expect(isAlive(Number(await lineIn(join(box.cwd, 'pid'))))).toBe(false);
  });

  test('the status line is cut to a narrow screen', async () => {
    const { type, see } = await terminal(30);
    type(`clear; spill -c 'seq -s " " 50; read x'`);
    expect(await see(/1 line/)).toMatch(/^spill [\d.]+s · 1 line · 1 2 [\d ]*…\s*$/m);
  });

  test.each([
    ['', true],
    ['NO_COLOR=1', false],
  ])('with %j, the excerpt has colour: %s', async (variable, isColoured) => {
    const { type, see, screen } = await terminal();
    type(`${variable} spill --budget 300 -c 'seq 9000; exit 1'`);
    await see(/9000\nready>/);
    expect(screen('-e').includes('\x1b[31m[spill: exit 1')).toBe(isColoured);
  });

  test('a redirected stdout gets a warning that it was cut', async () => {
    const { type, see } = await terminal();
    type('spill seq 9000 > out');
    expect(await see(/\]\nready>/)).toContain('stdout got an excerpt');
  });
});
