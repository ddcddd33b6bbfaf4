import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { budgetForContext, excerpt, grep, list, read, run } from '../../dist/index.js';
import { isAlive, lineIn } from '../support/processes.js';
import { seq } from '../support/replies.js';
import { PROJECT, sandbox } from '../support/sandbox.js';

function setUp() {
  const box = sandbox();
  return { box, options: { env: box.env, cwd: box.cwd } };
}

test('run resolves with a failure, and the readers find its output', async () => {
  const { options } = setUp();
  const reply = await run({ shell: 'seq 9000; exit 3' }, options);
  expect(reply).toMatchObject({ spilled: true, exitCode: 3, lines: 9000 });
  expect((await read(reply.call, { ...options, lines: '77-78' })).lines).toEqual(['77', '78']);
  expect((await grep('^4242$', undefined, options)).text).toContain('4242');
  expect((await list(options)).outputs).toMatchObject([{ call: reply.call, exitCode: 3 }]);
});

test('run gives small output whole, in the folder and environment asked for', async () => {
  const { box, options } = setUp();
  const reply = await run(['sh', '-c', 'pwd; echo $HOME >&2; cat'], options);
  expect(reply).toMatchObject({ spilled: false, text: `${box.cwd}\n${box.home}\n`, path: null });
});

test('run rejects with a typed error when nothing ran', async () => {
  const { options } = setUp();
  await expect(run(['no-such-program'], options)).rejects.toMatchObject({ code: 'COMMAND_NOT_FOUND' });
  await expect(run('npm test', options)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  await expect(run(['true'], { ...options, signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
});

test('an AbortSignal ends the command and its descendants, and the output so far comes back', async () => {
  const { box, options } = setUp();
  const controller = new AbortController();
  const running = run(
    { shell: 'echo step1; sleep 60 & echo $! > ready; wait' },
    { ...options, signal: controller.signal },
  );
  const pid = Number(await lineIn(join(box.cwd, 'ready')));
  controller.abort();
  expect(await running).toMatchObject({ state: 'signalled', exitCode: 143, text: 'step1\n' });
  expect(isAlive(pid)).toBe(false);
});

test('a stream that fails still gives what came, and says that it is partial', async () => {
  async function* failing() {
    yield seq(9000);
    throw new Error('connection reset');
  }
  const reply = await excerpt(Readable.from(failing()), setUp().options);
  expect(reply).toMatchObject({
    state: 'interrupted',
    text: expect.stringMatching(/partial: connection reset/),
  });
  expect(readFileSync(reply.path, 'utf8')).toBe(seq(9000));
});

test('the budget is a quarter of the context, and at least 2,000', () => {
  expect([0, 8000, '200k'].map(budgetForContext)).toEqual([2000, 2000, 50_000]);
});

test('the library writes nothing on import, takes no signal, and lets the process end by itself', async () => {
  const box = sandbox();
  const script = `
    const handlers = () => process.eventNames().join();
    const before = handlers();
    const { run } = await import('spill');
    const filesOnImport = (await import('node:fs')).existsSync(process.env.SPILL_DIR);
    let during;
    await run({ shell: 'sleep 0.1; seq 9000; exit 3' }, { timeout: '1h', onOutput: () => (during = handlers()) });
    await run(['no-such-program']).catch(() => {});
    console.log(filesOnImport, during === before);`;
  const result = await box.sh('node --input-type=module', { cwd: PROJECT, input: script });
  expect(result).toMatchObject({ exitCode: 0, stdout: 'false true\n', stderr: '' });
});
