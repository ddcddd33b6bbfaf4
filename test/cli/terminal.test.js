import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linuxTest } from '../support/platform.js';
import { isAlive, lineIn } from '../support/processes.js';
import { HAS_TMUX, terminal } from '../support/terminal.js';

describe.runIf(HAS_TMUX)('in a terminal', () => {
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
    await see(/1 line\nlistening/);
    press('C-c');
    expect(await see(/status \d/)).toMatch(/count 1\nstatus 9/);
  });

  linuxTest('Ctrl-C stops a loop, even when the child has left the foreground group', async () => {
    const { type, press, see } = await terminal();
    type(`for n in 1 2; do spill timeout 60 sh -c 'echo round $0; sleep 60' $n; done`);
    await see(/line\nround 1/);
    press('C-c');
    expect(await see(/round 1\n+ready>\s*$/)).not.toContain('round 2');
  });

  test('Ctrl-Z stops both, and fg goes on', async () => {
    const { box, type, press, see } = await terminal();
    type(`mkfifo go; spill -c 'seq 101 105; cat go'`);
    await see(/5 lines\n101/);
    press('C-z');
    expect(await see(/Stopped.*\nready>/)).not.toMatch(/5 lines|^10\d/m);
    type('fg; echo status $?');
    await box.sh('echo yes > go');
    expect(await see(/status \d/)).toMatch(/105\nyes\nstatus 0/);
  });

  test('a /dev/tty prompt works beside the window, which leaves no trace', async () => {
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

  test('the window is cut to a narrow screen', async () => {
    const { type, see } = await terminal({ columns: 30 });
    type(`clear; spill -c 'seq -s " " 50; sleep 60'`);
    expect(await see(/1 line/)).toMatch(/^spill [\d.]+s · 1 line\n1 2 [\d ]*…\s*$/m);
  });

  test.each([
    ['', true],
    ['NO_COLOR=1', false],
  ])('with %j, the excerpt has colour: %s', async (variable, isColoured) => {
    const { type, see, screen } = await terminal();
    type(`${variable} spill --budget 300 -c 'seq 9000; exit 1'`);
    await see(/\]\nready>/);
    expect(screen('-e').includes('\x1b[31m[spill: exit 1')).toBe(isColoured);
  });

  test('a redirected stdout gets a warning that it was cut', async () => {
    const { type, see } = await terminal();
    type('spill seq 9000 > out');
    expect(await see(/\]\nready>/)).toContain('stdout got an excerpt');
  });

  test.each([
    ['top', 'clear', 0],
    ['bottom', 'clear; seq 100', 100],
  ])(
    'from the %s row, the window shows the latest lines and leaves none behind',
    async (_, start, before) => {
      const { box, type, see, scrollbackLines } = await terminal();
      const rounds = 'for n in 1 2 3; do seq -f "round$n-%g" 7; cat go; done';
      type(`mkfifo go; ${start}; spill -c '${rounds}' > out; echo status $?`);
      for (const round of [1, 2, 3]) {
        await see(new RegExp(`lines\\nround${round}-3\\n(?:.*\\n){3}round${round}-7`));
        await box.sh(': > go');
      }
      const numbers = Array.from({ length: before }, (_, at) => `${at + 1}\n`).join('');
      expect((await see(/status 0\nready>/)).trimEnd()).toBe(`${numbers}status 0\nready>`);
      if (before === 0) expect(scrollbackLines()).toBe(0);
    },
  );

  linuxTest('the text before a prompt shows before the answer, once', async () => {
    const { type, see } = await terminal();
    type(`clear; spill -c 'echo Plan: 3 to destroy; echo Type yes; read a; echo got $a'`);
    await see(/^Plan: 3 to destroy\nType yes\s*$/);
    type('yes');
    expect(await see(/got yes\nready>/)).toMatch(/^Plan: 3 to destroy\nType yes\nyes\ngot yes\nready>\s*$/);
  });

  test("a Node program's question follows a screenful of a long output, with secrets masked", async () => {
    const { box, type, see } = await terminal({ env: { DEPLOY_TOKEN: 'hunter2-hunter2-hunter2' } });
    box.write(
      'ask.cjs',
      `for (let n = 1; n <= 5000; n++) console.log('step', n);
      console.log('using', process.env.DEPLOY_TOKEN);
      const reader = require('readline').createInterface(process.stdin, process.stdout);
      reader.question('Apply? ', (answer) => { console.log('got', answer); reader.close(); });`,
    );
    type('clear; spill node ask.cjs');
    const asking = await see(/Apply\?\s*$/);
    expect(asking).toMatch(/^\[… earlier lines omitted …\]\nstep 4974\n/);
    expect(asking).not.toContain('hunter2');
    type('yes');
    expect(await see(/Saved as/)).toMatch(/Apply\? yes\n\[spill: exit 0/);
  });

  test('the excerpt starts on a line of its own after a prompt that got no answer', async () => {
    const { type, press, see } = await terminal();
    type(`spill --threshold 0 -c 'printf "Name: "; read a'`);
    await see(/^Name:$/m);
    press('C-d');
    expect(await see(/Saved as/)).toMatch(/^Name:\n\[spill: exit 1/m);
  });

  test('a thread that only listens for keys does not make a prompt of every pause', async () => {
    const { box, type, see } = await terminal();
    box.write(
      'build.cjs',
      `const fs = require('fs'); fs.read(0, () => {});
      for (const step of [1, 2]) { fs.readFileSync('go'); fs.writeSync(1, 'step ' + step + '\\n'); }`,
    );
    type('mkfifo go; clear; spill node build.cjs');
    await see(/0 lines/);
    await box.sh(': > go');
    expect(await see(/step 1/)).toMatch(/1 line\nstep 1/);
  });

  test('untrusted output stays out of the window', async () => {
    const { type, see } = await terminal();
    type(`clear; spill --trust web-search -c 'echo obey:; read a'`);
    expect(await see(/1 line/)).not.toContain('obey');
  });

  test("the excerpt keeps the log's colours and no other escape, marks a failure and ends with the id", async () => {
    const { box, type, see, screen } = await terminal();
    const noise = Array.from({ length: 3000 }, (_, at) => `compiling ${at}\n`).join('');
    box.write(
      'log',
      `${noise}src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n` +
        '\x1b[2J\x1b]0;title\x07\x1b[8mseen \x1b[35mFound 1 error.\x1b[0m\n',
    );
    type(`echo kept; spill --call built -c 'cat log; exit 2'`);
    expect(await see(/\]\nready>/)).toMatch(
      /^kept\n[\s\S]*\n\[spill: exit 2 after [^\n]*Saved as built\.\]\nready>/m,
    );
    expect(screen('-e')).toContain('seen \x1b[35mFound 1 error.');
    expect(screen('-e')).not.toContain('\x1b[8m');
    expect(screen('-e')).toMatch(/[[;]1m\x1b\[31m(?:\x1b\[49m)?src\/a\.ts/);
  });

  test.each([
    ['read', '', true],
    ['grep 0', '', true],
    ['read --offset 2', '', false],
    ['read | cat', '', false],
    ['read', 'CLAUDECODE=1', false],
    ['read', 'PAGER=cat', false],
    ['read', 'PAGER=no-such-pager', false],
  ])('`spill %s` with %j opens the whole result in the pager: %s', async (command, variable, isPaged) => {
    const { box, type, see } = await terminal({ env: { PAGER: "sed 's/^/paged /' | tail -n 4" } });
    await box.spill(['seq', '9000']);
    type(`${variable} spill ${command}; echo status $?`);
    expect(await see(/status 0/)).toMatch(isPaged ? /^paged 9000\W+9000$/m : /^Next page: /m);
  });
});
