import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grep } from '../../src/api/grep.ts';
import { list } from '../../src/api/list.ts';
import { read } from '../../src/api/read.ts';
import { show } from '../../src/api/show.ts';
import { sweep } from '../../src/api/sweep.ts';
import { SpillError } from '../../src/errors.ts';
import { expectWithinBudget } from '../support/budget.js';
import { posixTest } from '../support/platform.js';
import { OPENING_MARKER, save } from '../support/reading.js';
import { seq } from '../support/replies.js';
import { sandbox } from '../support/sandbox.js';

const readIn = (box, ref) => read(ref, { env: box.env, cwd: box.cwd });

test('a ref is an id, session/id, a file name or a path, in this store or another', async () => {
  const box = sandbox();
  const { path } = await save(box, 'found\n', { session: 'other', call: 'build' });
  const far = await save(box, 'found\n', { dir: join(box.top, 'far') });

  for (const ref of ['build', 'other/build', 'build.txt', path, '../store/other/build.txt', far.path])
    expect((await readIn(box, ref)).lines).toEqual(['found']);
});

test('an id in several sessions is ambiguous, unless this session has it', async () => {
  const box = sandbox();
  for (const session of ['a', 'b']) await save(box, session, { session, call: 'build' });

  const ambiguous = await box.spill(['read', 'build']);
  await save(box, 'mine', { call: 'build' });

  expect(ambiguous).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('a/build.txt, b/build.txt'),
  });
  expect((await readIn(box, 'build')).lines).toEqual(['mine']);
});

test('after a run that fitted, the older run does not answer', async () => {
  const box = sandbox();
  const { call } = await save(box, `FAIL\n${seq(9000)}`, { exitCode: 1 });
  await box.spill(['--', 'echo', 'passed']);

  const result = await box.spill(['grep', 'FAIL']);

  expect(result).toMatchObject({ exitCode: 2, stdout: '' });
  expect(result.stderr).toMatch(new RegExp(`echo passed, exit 0.*fitted.*${call}`));
});

test('a swept ref says so, and an unknown one points to the list', async () => {
  const box = sandbox();
  const { call, session, path } = await save(box, 'old');
  await sweep({ env: box.env, olderThan: 0 });

  for (const ref of [call, `${session}/${call}`, path])
    await expect(readIn(box, ref)).rejects.toThrow('has been swept');
  await expect(readIn(box, 'nope')).rejects.toThrow(/no output.*spill list/);
});

posixTest('nothing outside a store is opened, whatever the route', async () => {
  const box = sandbox();
  const secret = box.write('private/notes.txt', 'not for reading\n');
  const { path } = await save(box, 'x', { session: 's', call: 'swapped' });
  rmSync(path);
  symlinkSync(secret, path);
  writeFileSync(`${secret}.meta.json`, '{"format":"other"}');
  symlinkSync(dirname(secret), join(box.store, 'linked'));
  mkdirSync(join(box.store, 's/folder.txt'));
  const refs = [
    secret,
    's/swapped',
    path,
    'linked/notes',
    `${box.store}/s/../../work/private/notes.txt`,
    'private/notes',
    'folder',
    `${path}.meta.json`,
  ];

  for (const ref of refs) {
    for (const dir of [box.store, box.cwd]) {
      await expect(read(ref, { dir, cwd: box.cwd })).rejects.toThrow(SpillError);
      await expect(grep('.', ref, { dir, cwd: box.cwd })).rejects.toThrow(SpillError);
    }
  }
  expect(await box.spill(['read', '--raw', secret])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('spill show'),
  });
});

test.each([
  ['missing', (path) => rmSync(path)],
  ['corrupt', (path) => writeFileSync(path, '{"format":')],
])('an output whose sidecar is %s reads as untrusted', async (_name, damage) => {
  const box = sandbox();
  const { call, path } = await save(box, 'kept\n');
  damage(`${path}.meta.json`);

  const { text, lines } = await readIn(box, call);

  expect(lines).toEqual(['kept']);
  expect(text).toMatch(OPENING_MARKER);
});

test('any ref gives the output or a SpillError', async () => {
  const box = sandbox();
  await save(box, 'only this\n', { session: 's', call: 'a' });
  const piece = fc.oneof(
    fc.constantFrom('..', '/', '.', 's', 'a', '.txt', '.part', '\0', box.store, 'x'.repeat(300)),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
    const result = await readIn(box, pieces.join('')).catch((error) => error);
    if (!(result instanceof SpillError)) expect(result.lines).toEqual(['only this']);
  });

  await fc.assert(property, { numRuns: 500 });
});

test('no value in a sidecar causes a crash, an escape sequence or a reply over the budget', async () => {
  const box = sandbox();
  const { call, path } = await save(box, seq(30_000), { label: 'seq', exitCode: 1 });
  const sidecar = JSON.parse(readFileSync(`${path}.meta.json`, 'utf8'));
  const nasty = `\x1b[2J\n${'🧪é'.repeat(3000)}`;
  const key = fc.constantFrom(
    ...Object.keys(sidecar),
    'signal',
    'durationMs',
    'imperativeFindings',
    'source',
  );
  const value = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom(nasty, Array(50).fill(nasty), 2 ** 52, 'running', 'signalled', [0, 30_000], [30_000, 0]),
  );
  const property = fc.asyncProperty(key, value, async (name, replacement) => {
    writeFileSync(`${path}.meta.json`, JSON.stringify({ ...sidecar, [name]: replacement }));
    const options = { env: box.env, cwd: box.cwd, budget: 400 };
    for (const { text } of [
      await read(call, { ...options, offset: 25_000 }),
      await show(call, options),
      await list(options),
    ]) {
      expectWithinBudget(text, 400);
      expect(text).not.toContain('\x1b');
    }
  });

  await fc.assert(property, {
    numRuns: 40,
    examples: [
      ['notes', Array(50).fill(nasty)],
      ['command', nasty],
      ['lineIndex', [0, 30_000]],
      ['lineIndex', [30_000, 0]],
    ],
  });
});
