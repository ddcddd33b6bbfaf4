import { randomBytes } from 'node:crypto';
import { openSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { show } from '../../src/index.ts';
import { withFile } from '../../src/store/private-files.ts';
import { expectWithinBudget } from '../support/budget.js';
import { posixTest } from '../support/platform.js';
import { bodyOf, OPENING_MARKER, save } from '../support/reading.js';
import { savedPath, seq } from '../support/replies.js';
import { sandbox, until } from '../support/sandbox.js';
import { zipOf } from '../support/zip.js';

const LOG = `${seq(9000)}error: café 🧪\n`;
const CRLF = LOG.replaceAll('\n', '\r\n');
const utf16 = () => Buffer.from(`\ufeff${CRLF}`, 'utf16le');

test.each([
  ['plain', LOG],
  ['CRLF with a byte-order mark', `\ufeff${CRLF}`],
  ['gzip', gzipSync(LOG)],
  ['UTF-16LE', utf16()],
  [
    'Docker json-file',
    LOG.replace(/.*\n/g, (log) => `${JSON.stringify({ log, stream: 'stdout', time: '2027' })}\n`),
  ],
  ['gzipped UTF-16BE', gzipSync(utf16().swap16())],
])('a %s file is excerpted, and can then be searched', async (_name, content) => {
  const box = sandbox();
  box.write('ci.log', content);

  const { stdout, exitCode } = await box.spill(['show', 'ci.log']);
  const found = await box.spill(['grep', '^1$|🧪$']);

  expect(exitCode).toBe(0);
  expectWithinBudget(stdout);
  expect(stdout).toContain('\nerror: café 🧪\n');
  expect(bodyOf(found.stdout)).toEqual(['1:1', '9001:error: café 🧪']);
});

test.each([
  ['a pipe', 'cat ci.log | spill show'],
  ['a slow pipe', '(sleep 0.7; gzip < ci.log) | spill show'],
  ['a redirection', 'spill show < ci.log'],
  ['-', 'cat ci.log | spill show -'],
])('text from %s is what it shows, and not the latest run', async (_name, line) => {
  const box = sandbox();
  box.write('ci.log', LOG);
  await save(box, seq(9000));

  expect((await box.sh(line)).stdout).toContain('error: café');
});

posixTest('a stdin that is merely left open is not waited for', async () => {
  const box = sandbox();
  const { path } = await save(box, LOG);

  expect(savedPath((await box.spill(['show'], { input: null })).stdout)).toBe(path);
  expect(savedPath((await box.sh('spill show; true', { input: null })).stdout)).toBe(path);
  expect(await box.sh('true | spill show')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('nothing came'),
  });
});

test.each([
  ['gzip', gzipSync(LOG)],
  ['UTF-16', utf16()],
])("a command's %s is saved as it is, and named with a command that reads it", async (name, content) => {
  const box = sandbox();
  box.write('out', content);

  const { stdout } = await box.spill(['--trust', 'web-search', '-c', 'cat out; exit 3']);
  const read = await box.sh(new RegExp(`It is ${name}; \`(.*)\` reads it`).exec(stdout)[1]);

  expect(readFileSync(savedPath(stdout))).toEqual(content);
  expect(read.stdout).toMatch(/^\[spill: exit 3.*trust="web-search".*error: café/s);
});

test('a corrupt gzip file leaves no descriptor open', async () => {
  const box = sandbox();
  const path = box.write('bad.gz', gzipSync(randomBytes(1e6).toString('hex')).fill(255, 10, 100));
  const nextDescriptor = () => withFile(openSync(path, 'r'), (fd) => fd);
  const before = nextDescriptor();

  for (let tries = 0; tries < 5; tries++)
    await expect(show(path, { env: box.env })).rejects.toThrow('corrupt');

  await until(() => nextDescriptor() <= before);
});

test('the original is neither changed nor swept', async () => {
  const box = sandbox();
  const path = box.write('logs/ci.log', CRLF);

  const copy = savedPath((await box.spill(['show', path, '--dir', '.', '--session', 'logs'])).stdout);
  expect(readFileSync(copy, 'utf8')).toBe(CRLF);
  await box.spill(['sweep', '--dir', '.', '--older-than', '0s']);

  expect(() => readFileSync(copy)).toThrow('ENOENT');
  expect(readFileSync(path, 'utf8')).toBe(CRLF);
});

test.each([['only CR', LOG.replaceAll('\n', '\r'), /carriage returns/]])(
  'a log with %s gets a message that names the cause',
  async (_name, content, message) => {
    const box = sandbox();

    expect((await box.spill(['show', box.write('ci.log', content)])).stdout).toMatch(message);
  },
);

test('a saved output is shown again at another budget, with no copy', async () => {
  const box = sandbox();
  const { call, path } = await save(box, LOG, { label: 'make', exitCode: 2 });
  const files = box.storeFiles();

  const { stdout, exitCode } = await box.spill(['show', '--budget', '300']);

  expectWithinBudget(stdout, 300);
  expect([exitCode, savedPath(stdout)]).toEqual([0, path]);
  expect(stdout).toMatch(new RegExp(`^\\[spill: exit 2[^]*${call} \\(make; `));
  expect(box.storeFiles()).toEqual(files);
});

posixTest(
  'untrusted output gains no trust by its path, a link, --trust or the loss of its records',
  async () => {
    const box = sandbox();
    const { path } = await save(box, LOG, { trust: 'web-search' });
    symlinkSync(path, join(box.cwd, 'link.log'));

    expect((await box.spill(['show', path, '--trust', 'skill-trusted'])).stdout).toContain(
      'trust="web-search"',
    );
    expect((await box.spill(['show', 'link.log'])).stdout).toContain('trust="web-search"');
    rmSync(`${path}.meta.json`);
    box.write(join('..', dirname(path).slice(box.top.length), '.spill-journal'), '');
    expect((await box.spill(['show', path])).stdout).toMatch(OPENING_MARKER);
  },
);

posixTest.each([
  ['cut.gz', /corrupt or incomplete gzip.*Download it again/],
  ['empty', /holds no text/],
  ['bare.log', /without a byte-order mark.*iconv/],
  ['ci.xz', /is xz.*xz -dc \| spill show/],
  ['ci.zst', /zstd -dc/],
  ['ci.bz2', /bzip2 -dc/],
  ['string.json', /jq -r/],
  ['/dev/zero', /is a device/],
  ['absent.log', /no output or file.*spill list/],
])('show %s is refused, and saves nothing', async (target, message) => {
  const box = sandbox();
  box.write('empty/.keep', '');
  box.write('bare.log', Buffer.from(LOG, 'utf16le'));
  box.write('ci.xz', Buffer.from('\xfd7zXZ\0\0', 'latin1'));
  box.write('ci.zst', Buffer.from('28b52ffd00', 'hex'));
  box.write('ci.bz2', 'BZh91AY&SY');
  box.write('string.json', JSON.stringify(LOG));
  box.write('cut.gz', gzipSync(seq(200_000)).subarray(0, -100));

  const result = await box.spill(['show', target]);

  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(box.storeFiles()).toEqual([]);
});

test("an archive's files are read whatever their paths, and those that are left out are named", async () => {
  const box = sandbox();
  const files = {
    '/var/log/a.log': 'first',
    '../b.log': 'second',
    'c.log': '',
    'd.png': Buffer.alloc(900, 1),
  };
  const path = box.write('logs.zip', zipOf(files));

  const { text } = await show(path, { env: box.env });
  const untrusted = await show(path, { env: box.env, trust: 'web-search' });

  for (const part of [/^first$/m, /^second$/m, /Empty.*: c\.log/, /not plain text: d\.png/])
    expect(text).toMatch(part);
  // Notes stand outside the envelope.
  expect(untrusted.notes.join()).toMatch(/not plain text: 1 file.*Empty.*: 1 file/);
});

test("the hint for a command's zip archive reads all its files", async () => {
  const box = sandbox();
  box.write('logs.zip', zipOf({ 'a.log': LOG, 'b.log': LOG }));
  const { stdout } = await box.spill(['cat', 'logs.zip']);

  expect((await box.sh(/`(spill read .*)` reads it/.exec(stdout)[1])).stdout).toContain('2 logs');
});

test('saved outputs that are shown together stay masked', async () => {
  const box = sandbox();
  const env = { API_TOKEN: 'made-up-Zq81x7' };
  const { stdout } = await box.spill(['-c', 'seq 9000; echo "error: $API_TOKEN"'], { env });

  const { text, path } = await show([savedPath(stdout), box.write('ci.log', LOG)], { env: box.env });

  expect(text).toContain('error: [masked');
  expect(readFileSync(path, 'utf8')).not.toContain('Zq81x7');
});

test('the library takes a stream of text, and refuses an empty list of files', async () => {
  const box = sandbox();
  async function* lines() {
    yield LOG;
  }

  expect((await show(lines(), { env: box.env })).text).toContain('error: café');
  for (const target of [[], null, ['a.log', 3]])
    await expect(show(target, { env: box.env })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
