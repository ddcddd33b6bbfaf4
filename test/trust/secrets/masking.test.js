import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Recorder } from '../../../src/capture/recorder.js';
import { diff, excerpt, grep, read, readRaw, show } from '../../../src/index.js';
import { resolveSettings } from '../../../src/settings/settings.js';
import { writeMaskedCopy } from '../../../src/store/masked-copy.js';
import { seq } from '../../support/replies.js';
import { sandbox, until } from '../../support/sandbox.js';
import { GITHUB_TOKEN, VALUE } from './made-up.js';

const LEAK = new RegExp(`madeup|7c1f|55e2d1|${GITHUB_TOKEN.slice(4, 12)}`);
const LAST_LINE = `error: ${VALUE} and madeup-55e2d1 and ${GITHUB_TOKEN} refused\n`;
const LOG = `::add-mask::madeup-55e2d1\n${seq(5000)}${LAST_LINE}`;

/** `writing` has the secret in its environment, and `later` has not. */
function store() {
  const box = sandbox({ SPILL_SESSION: 's' });
  return { box, writing: { env: { ...box.env, DEPLOY_TOKEN: VALUE } }, later: { env: box.env } };
}
const ownFiles = (box) => box.storeFiles().filter((file) => !/\.txt(\.part)?$/.test(file));
const storedText = (box) =>
  ownFiles(box)
    .map((file) => readFileSync(join(box.store, file), 'utf8'))
    .join('');

test('a reply and every later one are masked and say so, and the file keeps every byte', async () => {
  const { box } = store();
  box.write('log', LOG);

  const run = await box.spill(['-c', 'cat log; exit 1'], { env: { DEPLOY_TOKEN: VALUE } });
  const [page, raw] = await Promise.all([box.spill(['read', '--tail', '1']), box.spill(['read', '--raw'])]);

  for (const { stdout } of [run, page]) {
    expect(stdout).toMatch(/Masked: .*\$DEPLOY_TOKEN[\s\S]*error: \[masked.*\[masked GitHub token.*refused/);
    expect(stdout).not.toMatch(LEAK);
  }
  expect(raw.stdout).toBe(LOG);
  expect(storedText(box)).not.toMatch(LEAK);
});

test('no byte range, search or comparison gives away a part', async () => {
  const { writing, later } = store();
  await excerpt(seq(5000), { ...writing, label: 'make', exitCode: 1 });
  const { call } = await excerpt(LOG, { ...writing, label: 'make', exitCode: 1 });
  const start = LOG.length - LAST_LINE.length;

  const replies = [
    await show(call, later),
    await diff(call, undefined, later),
    await grep('refused', call, later),
    await read(call, { ...later, bytes: `${start + 12}-${start + 60}` }),
  ];

  expect(JSON.stringify(replies)).not.toMatch(LEAK);
  expect((await grep('madeup-7|ghp_a', call, later)).count).toBe(0);
  expect(String((await readRaw(call, { ...later, tail: 1 }).next()).value)).toBe(LAST_LINE);
});

test.each(['', '\x1b[32m'])(
  'a search of a big file sees masks and never confirms a guess (colour %j)',
  async (colour) => {
    const { writing, later } = store();
    const log = `${colour}first\n${'a plain line of a long log\n'.repeat(170_000)}sent ${VALUE}\nlast\n`;
    const { call } = await excerpt(log, { ...writing, exitCode: 0 });
    const countOf = async (pattern) => (await grep(pattern, call, { ...later, count: true })).count;

    const counts = {
      'madeup-7': 0,
      'madeup.7': 0,
      'first|madeup-7': 1,
      'first|last': 2,
      sent: 1,
      masked: 1,
      long: 170_000,
    };
    for (const [pattern, count] of Object.entries(counts))
      expect([pattern, await countOf(pattern)]).toEqual([pattern, count]);
    expect((await grep('sent|madeup-7', call, later)).text).toMatch(/170002:sent \[masked/);
  },
);

test('a secret in the command is not stored, and is masked in the output too', async () => {
  const { box } = store();

  const run = await box.spill(['env', `API_KEY=${VALUE}`, 'sh', '-c', 'seq 9000; echo "got $API_KEY"']);
  const small = await box.spill(['env', `API_KEY=${VALUE}`, 'printenv', 'API_KEY']);
  const list = await box.spill(['list']);

  expect(run.stdout + list.stdout + storedText(box)).not.toMatch(LEAK);
  expect(list.stdout).toContain('API_KEY=[masked $API_KEY]');
  expect(small.stdout).toBe(`${VALUE}\n`);
});

test('a running output is masked, and stays so when spill is killed', async () => {
  const { box, later } = store();
  const run = box.start(['--call', 'c', '-c', 'echo "got $DEPLOY_TOKEN"; read line'], {
    env: { DEPLOY_TOKEN: VALUE },
    input: null,
  });
  const running = await until(() =>
    read('c', later).then(
      (page) => page.lines.length > 0 && page,
      () => false,
    ),
  );
  run.child.kill('SIGKILL');
  run.child.stdin.end();
  await run.result;

  for (const [page, state] of [
    [running, 'running'],
    [await read('c', later), 'interrupted'],
  ])
    expect(page).toMatchObject({ state, lines: [expect.stringMatching(/^got \[masked\**\]$/)] });
});

test.each([
  ['is never saved', { sensitivity: 'secret' }],
  ['could not be saved', { dir: join(process.execPath, 'store') }],
  ['lost its middle to the cap', { maxFile: '8KB' }],
  [
    'goes to a host’s writer',
    { writer: { artifactRoot: '/', write: async () => ({ path: '/x', bytes: 0 }) } },
  ],
  ['is untrusted and fits', { trust: 'web-search', threshold: 100_000 }],
])('an output that %s is masked', async (_, options) => {
  const { writing, later } = store();

  const reply = await excerpt(seq(3000) + LOG, { ...writing, ...options, exitCode: 1 });

  expect(reply.text).toContain('error: [masked');
  expect(JSON.stringify(reply)).not.toMatch(LEAK);
  if (options.maxFile) expect((await read(reply.call, { ...later, tail: 1 })).text).not.toMatch(LEAK);
});

test('an output whose record has no places is masked with what its reader knows', async () => {
  const { writing } = store();
  const { path, call } = await excerpt(LOG, writing);
  const sidecar = JSON.parse(readFileSync(`${path}.meta.json`, 'utf8'));
  writeFileSync(
    `${path}.meta.json`,
    JSON.stringify({ ...sidecar, secrets: undefined, command: `x --token ${VALUE}` }),
  );

  const page = await read(call, { ...writing, tail: 1 });

  expect(page.command).toContain('--token [masked');
  expect(JSON.stringify(page)).not.toMatch(LEAK);
});

test('the tail that notices quote is masked, even where it starts inside a secret', () => {
  const { writing } = store();
  const recorder = new Recorder(resolveSettings(writing), {});
  recorder.push(Buffer.from(`Use ${VALUE}? `));

  expect(String(recorder.tail(8))).toBe('*****]? ');
});

test('the copy for publishing is private, masked, and swept with its output', async () => {
  const { box, writing, later } = store();
  const { path } = await excerpt(`${LOG}innocent-4711\n`, writing);

  const copy = writeMaskedCopy(path, resolveSettings(later), {
    secrets: [{ name: '$X', value: 'innocent-4711' }],
  });

  expect(readFileSync(copy, 'utf8')).toContain(seq(5000));
  expect(readFileSync(copy, 'utf8')).not.toMatch(new RegExp(`${LEAK.source}|innocent`));
  if (process.platform !== 'win32') expect(statSync(copy).mode & 0o777).toBe(0o600);
  await box.spill(['clear', 's']);
  expect(box.storeFiles().filter((file) => file.includes('/'))).toEqual([]);
});
