import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { posixQuote, windowsQuote } from '../../src/text/quoting.js';

const CMD = { PROMPT: '$P$G' };
const GIT_BASH = { MSYSTEM: 'MINGW64' };
const POWERSHELL = {};

test.each([
  ['k3f9a2', 'k3f9a2'],
  ['--offset', '--offset'],
  [String.raw`C:\Users\Jo Ann\k3f9a2.txt`, String.raw`"C:\Users\Jo Ann\k3f9a2.txt"`],
  ['error|FAILED$', '"error|FAILED$"'],
  ['a,b', '"a,b"'],
  ['', '""'],
])('%s has one spelling for every shell on Windows', (word, quoted) => {
  for (const env of [CMD, GIT_BASH, POWERSHELL]) expect(windowsQuote(word, env)).toBe(quoted);
});

test.each([
  [`it's "$x"`, `"it's ""$x"""`, String.raw`'it'\''s "$x"'`, `'it''s "$x"'`],
  ['%PATH%', '^%"PATH"^%', '%PATH%', `'%PATH%'`],
  ['C:\\', '"C:\\\\"', "'C:\\'", "'C:\\'"],
])('%s is spelled for the shell in use', (word, ...spellings) => {
  expect([CMD, GIT_BASH, POWERSHELL].map((env) => windowsQuote(word, env))).toEqual(spellings);
});

test.each([
  ['sh', posixQuote],
  ['bash', (word) => windowsQuote(word, GIT_BASH)],
])('any word comes back from %s as it was', (shell, quote) => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a1 \\"\'`$%!*?~#&|<>(){},;=@-é') }), 1000);
  const input = `printf '%s\\n' ${words.map(quote).join(' ')}`;
  expect(execFileSync(shell, { input, encoding: 'utf8' }).split('\n').slice(0, -1)).toEqual(words);
});
