import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cleanText } from '../../../src/text/clean.js';
import { bufferSource, readBytes } from '../../../src/text/source.js';
import { secretsInEnvironment } from '../../../src/trust/secrets/environment.js';
import {
  maskByPlaces,
  maskStoredCommand,
  maskText,
  watchForSecrets,
} from '../../../src/trust/secrets/secrets.js';
import { GITHUB_TOKEN, keyMarker, PRIVATE_KEY, TOKENS, VALUE } from './made-up.js';

/** The output as a later process reads it, which has only the places that the recorder noted. */
function maskedLater(chunks, env = {}) {
  const { watcher } = watchForSecrets(undefined, env);
  const buffers = [chunks].flat().map((chunk) => Buffer.from(chunk));
  for (const chunk of buffers) watcher.push(chunk);
  watcher.finish();
  return maskByPlaces(bufferSource(Buffer.concat(buffers)), watcher.places);
}
const textOf = (source) => readBytes(source, 0, source.size).toString();
const masked = (text, env) => textOf(maskedLater(text, env)).replace(/\*+\]/g, ']');

describe('formats', () => {
  // The first half-megabyte and the rest are searched in different ways.
  test.each([0, 600_000])('each is masked under its name, after %i bytes', (bytes) => {
    const before = 'ordinary line\n'.repeat(bytes / 14);
    const lines = (pick) => TOKENS.map((token) => `got ${pick(token)}, "${pick(token)}"\n`).join('');

    const output = masked(before + lines(([, token]) => token));

    expect(output.slice(before.length)).toBe(lines(([name]) => `[masked ${name}]`));
  });

  test.each([
    ['postgres://app:s3cret-pw-0123456789@db:5432/x', 'postgres://app:[masked password]@db:5432/x'],
    ['redis://:p@ssw0rd1@cache', 'redis://:[masked]@cache'],
    ['https://me@corp.test:abc12@host/', 'https://me@corp.test:*****@host/'],
    ['> Authorization: Bearer 0a1b2c3d4e5f6a7b8c9d0e1f\r', '> Authorization: Bearer [masked credentials]\r'],
    [`\x1b[01;31m\x1b[Kghp_\x1b[m\x1b[K${GITHUB_TOKEN.slice(4)}`, '\x1b[01;31m\x1b[K[masked GitHub token]'],
  ])('%j', (text, expected) => expect(masked(text)).toBe(expected));

  test.each([
    ['lines', (lines) => lines.join('\n')],
    [
      'CRLF and a prefix',
      (lines) => lines.map((line) => `2026-01-02T03:04:05.0000000Z ${line}\r\n`).join(''),
    ],
    ['JSON', (lines) => JSON.stringify({ key: lines.join('\n') })],
    ['one line', (lines) => lines.join(' ')],
  ])('a private key as %s', (_, layOut) => {
    const expected = PRIVATE_KEY.map((line) =>
      line.startsWith('-') ? line : line.length > 60 ? '[masked private key]' : '[masked]',
    );
    expect(masked(layOut(PRIVATE_KEY))).toBe(layOut(expected));
  });

  test.each([
    'commit 3f786850e387550fdab836ed7e6dc881de23001b sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
    'npm_config_cache=/root/.npm task-0a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6e',
    'http://localhost:4873/@scope/name git@host.test:org/repo ssh://git@host.test:22/repo',
    'https://user:***@host https://user:$TOKEN@host https://%s:%s@host',
    'Authorization: Bearer $TOKEN, or Authorization: Basic authentication failed',
    `expected ${keyMarker('BEGIN')} at /home/runner/work/shop/shop/keys/a.pem:1`,
    'echo "::add-mask::$TOKEN"',
  ])('leaves %j alone', (text) => expect([masked(text), maskText(text)]).toEqual([text, text]));
});

describe('variables', () => {
  const isSecret = (name, value = VALUE) => secretsInEnvironment({ [name]: value }).length > 0;

  test('names that mark a secret, and names that only speak of one', () => {
    const secret =
      'GITHUB_TOKEN API_KEY PGPASSWORD MYSQL_PWD DB_PASS npm_config__authToken SECRET_KEY_BASE SLACK_WEBHOOK_URL';
    const other =
      'PWD OLDPWD PATH SSH_AUTH_SOCK TOKEN_FILE MAX_TOKENS GIT_AUTHOR_NAME CACHE_KEY GIT_CONFIG_KEY_0 BYPASS';
    expect(secret.split(' ').filter((name) => !isSecret(name))).toEqual([]);
    expect(other.split(' ').filter((name) => isSecret(name))).toEqual([]);
  });

  test('words, short values and files are no secrets', () => {
    const values = ['postgres', 'Changeme', 'a1b2c3', '12345678', process.execPath];
    expect(values.filter((value) => isSecret('DB_PASSWORD', value))).toEqual([]);
  });

  test('a value is masked in JSON, in a URL, line by line, and out of a URL', () => {
    const env = {
      A_TOKEN: 'made "up" 1/2',
      B_SECRET: 'first-line-1\nsecond-line-2',
      DB: 'x://u:pw-7c1f09@h',
    };
    expect(masked('made \\"up\\" 1/2 made%20%22up%22%201%2F2 second-line-2 pw-7c1f09', env)).toBe(
      '[masked] [masked $A_TOKEN] [masked] [masked]',
    );
  });

  test('a long value is one mask', () => {
    const value = Array.from({ length: 3000 }, (_, at) => at).join('x');
    expect(masked(`<${value}>`, { A_TOKEN: value })).toBe('<[masked $A_TOKEN]>');
  });
});

test('an add-mask value is masked before and after its command, in either spelling', () => {
  expect(masked('hunter2\n  ::ADD-MASK::hunter2\r\nx ##[add-mask]one1%0Atwo2\ntwo2\n::add-mask::last')).toBe(
    '*******\n  ::ADD-MASK::*******\r\nx ##[add-mask][masked]\n****\n::add-mask::****',
  );
});

test.each([
  [`env API_KEY=${VALUE} make`, 'env API_KEY=[masked $API_KEY] make'],
  [`env 'DB_PASS=it'\\''s two' make`, `env 'DB_PASS=[masked $DB_PASS]' make`],
  [`sh -c 'TOKEN=${VALUE} make; echo ${VALUE}'`, `sh -c 'TOKEN=[masked $TOKEN] make; echo [masked $TOKEN]'`],
  [
    `deploy --password "a b c" --api-key=${VALUE}`,
    'deploy --password "[masked password]" --api-key=[masked api-key]',
  ],
  [
    `curl -u me:${VALUE} -H 'X-Api-Key: k-${VALUE}'`,
    `curl -u me:[masked password] -H 'X-Api-Key: [masked X-Api-Key]'`,
  ],
  [`curl 'h/?access_token=${VALUE}&a=1'`, `curl 'h/?access_token=[masked access_token]&a=1'`],
  [`gh ${GITHUB_TOKEN}`, 'gh [masked GitHub token]'],
  ['TOKEN=$TOKEN docker run -u 1000:1000 --password-stdin host.test --no-token tests/a.py'],
  [`npm run test-token:watch -- --pass-with-no-tests src/a.js | grep 'token: expired'`],
])('the command %s', (line, expected = line) => {
  expect(watchForSecrets(line, {}).command).toBe(expected);
  expect(maskStoredCommand(expected, {})).toBe(expected);
});

test('wherever chunks, colours, pages and reads divide a secret, only the secret changes', () => {
  const cuts = (count, max) =>
    fc.array(fc.nat(max), { maxLength: count }).map((at) => at.sort((a, b) => a - b));
  const split = (text, at) => [0, ...at].map((start, piece) => text.slice(start, at[piece]));
  const property = fc.property(
    fc.constantFrom(0, 16 * 1024 - 60, 256 * 1024 - 60),
    fc.nat(60),
    cuts(2, VALUE.length),
    cuts(6, 200),
    cuts(4, 200),
    (page, shift, colourCuts, chunkCuts, readCuts) => {
      const before = ' '.repeat(page + shift);
      const coloured = split(VALUE, colourCuts).join('\x1b[1;31m');
      const text = `${before}${coloured} | ${GITHUB_TOKEN} | later-55e2d1\n::add-mask::later-55e2d1\nend`;
      const chunks = split(
        text,
        chunkCuts.map((at) => at + page),
      );
      const source = maskedLater(chunks, { A_TOKEN: VALUE });
      const edges = [0, ...readCuts.map((at) => at + page), text.length];
      const read = edges
        .slice(1)
        .map((end, piece) => readBytes(source, edges[piece], end))
        .join('');

      expect(read.length).toBe(text.length);
      expect(maskText(cleanText(read)).trimStart().replace(' $A_TOKEN', '')).toBe(
        '[masked] | [masked GitHub token] | [masked]\n::add-mask::[masked]\nend',
      );
    },
  );
  fc.assert(property, { seed: 14, numRuns: 90 });
});

test('one place stands for any number of occurrences', () => {
  const text = `${VALUE}\n`.repeat(70_000);
  const { watcher } = watchForSecrets(undefined, { A_TOKEN: VALUE });
  watcher.push(Buffer.from(text));

  expect(watcher.places).toHaveLength(1);
  expect(textOf(maskByPlaces(bufferSource(Buffer.from(text)), watcher.places))).not.toContain('madeup');
});

test('a line that is read alone is masked as it is in the whole output, wherever a page ends', () => {
  const lines = ['ordinary', `got ${GITHUB_TOKEN}`, `and ${VALUE}`, ...PRIVATE_KEY, 'ordinary'];
  const property = fc.property(fc.nat(2200), fc.constantFrom(3, lines.length), (shift, count) => {
    const before = `${'ordinary line\n'.repeat(3000).slice(0, 32 * 1024 - (shift % (count * 75)))}\n`;
    const text = `${before}${lines.slice(0, count).join('\n')}\n${before}`;
    const open = () => maskedLater(text, { A_TOKEN: VALUE });
    const whole = textOf(open());

    expect(whole).not.toMatch(new RegExp(`${GITHUB_TOKEN}|${VALUE}|MII`));
    for (const start of [32 * 1024 - 80, 32 * 1024])
      expect(readBytes(open(), start, start + 80).toString()).toBe(whole.slice(start, start + 80));
  });
  fc.assert(property, { seed: 19, numRuns: 150 });
});
