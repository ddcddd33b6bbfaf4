import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/reply/tokens.js';
import { cleanText } from '../../src/text/clean.js';
import { countNewlines } from '../../src/text/line-index.js';
import { View } from '../../src/text/view.js';
import { outputs, shortOutputs } from '../support/outputs.js';

const rawLines = (bytes) =>
  bytes
    .toString('latin1')
    .split('\n')
    .map((line) => Buffer.from(line, 'latin1'));

test.each([
  ['colour', '\x1b[1;31merror\x1b[m: boom', 'error: boom'],
  ['a hyperlink', '\x1b]8;;https://example.com\x1b\\docs\x1b]8;;\x07', 'docs'],
  ['an unterminated title', '\x1b]0;still here', '0;still here'],
  ['CRLF', 'one\r\ntwo\r\r\n', 'one\ntwo\n'],
  ['redraws', '10%\r50%\r100%\r\n', '100%\n'],
  ['redraws by escape', '10%\x1b[2K\x1b[1G100%', '100%'],
  ['an erased line', 'working\r\x1b[K\nnext', '\nnext'],
  ['backspaces', 'N\bNA\bA é\b_', 'NA _'],
  ['control bytes', 'a\0b\x07\x7f\u009bc\td', 'a^@b^G^?\\x9bc\td'],
  ["a runner's timestamp", '\ufeff2026-01-02T03:04:05.1234567Z   at x', '  at x'],
  [
    'the timestamp after a job and a step',
    'test\tRun npm\t2026-01-02T03:04:05.1234567Z ok',
    'test\tRun npm\tok',
  ],
  ['a redraw after a job and a step', 'a\tb\t2026-01-02T03:04:05.1234567Z 1%\r2%', 'a\tb\t2%'],
  ["gh's colours", '2026-01-02T03:04:05.1234567Z ^[[1;31mFAIL^[[0m x\n^[[0m', 'FAIL x\n^[[0m'],
  ["gh's colours after a step", 'test\tRun\t2026-01-02T03:04:05.1234567Z a^[[mb', 'test\tRun\tab'],
  ["GitLab's timestamp", '2026-01-02T03:04:05.123456Z 01O ok', 'ok'],
  ["a service's timestamp", '2026-01-02T03:04:05.123456789Z GET /', '2026-01-02T03:04:05.123456789Z GET /'],
])('cleans %s', (_, raw, clean) => {
  expect(cleanText(raw)).toBe(clean);
});

test('cleaning a block equals cleaning each of its lines, and leaves no control character', () => {
  fc.assert(
    fc.property(shortOutputs, (bytes) => {
      expect(cleanText(bytes)).toBe(rawLines(bytes).map(cleanText).join('\n'));
      expect(cleanText(bytes)).not.toMatch(/[\0-\x08\x0b-\x1f\x7f-\x9f]/);
    }),
    { numRuns: 3000 },
  );
});

test('newlines are counted at any alignment', () => {
  const bytes = fc.array(fc.constantFrom(0x0a, 0x8a, 0x0b, 0, 0xff), { maxLength: 3000, size: 'max' });
  fc.assert(
    fc.property(bytes, fc.nat(7), (values, skip) => {
      const buffer = Buffer.from(values).subarray(skip);
      expect(countNewlines(buffer)).toBe(buffer.filter((byte) => byte === 0x0a).length);
    }),
  );
});

test('any line is found by its number, and its number by its offset', () => {
  fc.assert(
    fc.property(outputs, fc.nat(), (bytes, pick) => {
      const view = View.of(bytes);
      fc.pre(view.lineCount > 0);
      const line = (pick % view.lineCount) + 1;
      const { start, end } = view.span(line);
      expect(bytes.toString('latin1', start, end)).toBe(bytes.toString('latin1').split('\n')[line - 1]);
      expect(view.lineAt(start)).toBe(line);
    }),
  );
});

test('tokens are counted as the tokenizer counts them', () => {
  fc.assert(
    fc.property(shortOutputs, (bytes) => {
      const text = cleanText(bytes);
      const real = countTokens(text, { disallowedSpecial: new Set() });
      expect(Math.abs(estimateTokens(Buffer.from(text)) - real)).toBeLessThanOrEqual(3 + real * 0.02);
    }),
    { numRuns: 1000 },
  );
});
