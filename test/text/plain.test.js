import { expect, test } from 'vitest';
import { cleanText } from '../../src/text/clean.js';
import { isPlain } from '../../src/text/plain.js';

const GITHUB = '2027-01-02T03:04:05.1234567Z';
const FILLER = 'an ordinary line\twith a tab, a Z and 5 °C\n'.repeat(1000);

test.each([
  ["a runner's timestamp", `${GITHUB} built`],
  ["GitLab's, on stderr", '2027-01-02T03:04:05.123456Z 00E built'],
  ["one after gh's job and step", `unit\ttest\t${GITHUB} built`],
  ['one after a byte-order mark', `\ufeff${GITHUB} built`],
  ['a control byte', 'bell\x07'],
  ['DEL', 'built\x7f'],
  ['a C1 control', 'built\x9b'],
])('text is not plain with %s, wherever that stands', (_, line) => {
  for (const text of [`${line}\n${FILLER}`, `${FILLER}${line}\n`]) {
    expect(cleanText(text)).not.toBe(text);
    expect(isPlain(Buffer.from(text))).toBe(false);
  }
});

test("a service's timestamps are plain", () => {
  expect(isPlain(Buffer.from(`${FILLER}2027-01-02T03:04:05.123Z up since ${GITHUB} today\n`))).toBe(true);
});
