import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../src/failures/formats/index.js';
import { excerpt } from '../../src/index.js';
import { times } from '../support/replay.js';
import { FIXTURES, findingsOf, linesOf, verdictOf } from '../support/reports.js';

/** Makes a small report too big to pass through. */
const PREAMBLE = times(250, (step) => `Downloading package ${step} of 250 from the mirror\n`).join('');
const STAMP = '2026-01-02T03:04:05.1234567Z';

/** Nothing is stored of a secret output. */
async function replyTo(log) {
  return (await excerpt(PREAMBLE + log, { exitCode: 1, sensitivity: 'secret' })).text;
}

/** Text that is quoted out of JSON loses its padding. */
const squashed = (text) => text.replace(/ +/g, ' ');

const eachLine = (log, change) => `${linesOf(log).map(change).join('\n')}\n`;
/** A runner puts its prefix before the frame of a redrawn line that it keeps. */
const prefixed = (log, prefix) =>
  eachLine(log, (text, at) => prefix(at) + text.replace(/^.*(?:\r(?!$)|\x1b\[[01]?G)/, ''));

const SAVED_AS = {
  CRLF: (log) => eachLine(log, (text) => `${text}\r`),
  'a GitHub log': (log) => eachLine(log, (text) => `${STAMP} ${text}`),
  "gh's log": (log) => eachLine(log, (text) => `linux\tRun tests\t${STAMP} ${text}`),
  'a Jenkins log': (log) => prefixed(log, () => '[2026-01-02T03:04:05.678Z] '),
  'a step of BuildKit': (log) => prefixed(log, (at) => `#21 ${(at / 7).toFixed(2)} `),
  'a step of BuildKit, with its end repeated': (log) =>
    `${prefixed(log, () => '#21 3.50 ')}#21 ERROR: process "make" did not complete successfully\n${prefixed(linesOf(log).slice(-10).join('\n'), () => '3.50 ')}`,
  'one of two interleaved tasks': (log) =>
    prefixed(log, (at) => `web:build: dist/chunk-${at}.js\napi:test: `),
};

const ENDINGS = [
  'Segmentation fault (core dumped)',
  'Killed',
  'Error: the licence server refused the connection',
];

test('every format has a fixture', () => {
  const tried = new Set(FIXTURES.flatMap(({ log }) => findingsOf(log).failures.map(({ format }) => format)));
  expect(FORMATS.map(({ name }) => name).filter((name) => !tried.has(name))).toEqual([]);
});

describe.each(FIXTURES.map((fixture) => [fixture.id, fixture]))(
  '%s',
  (id, { log, failures, failureCount, shows, hides }) => {
    test('gives its failures and their count', () => {
      expect(verdictOf(log)).toEqual({ failures, failureCount });
      if (failureCount === 0) expect(findingsOf(log).totals).not.toEqual([]);
    });

    test.skipIf(failures.length === 0)('is excerpted with what a fix needs', async () => {
      const reply = await replyTo(log);
      expect(
        shows.filter((text) => !squashed(reply).includes(squashed(text))),
        reply,
      ).toEqual([]);
      expect(
        hides.filter((text) => squashed(reply).includes(squashed(text))),
        reply,
      ).toEqual([]);
    });

    test('hides nothing that follows it', async () => {
      for (const ending of ENDINGS) expect(await replyTo(`${log}${ending}\n`)).toContain(ending);
    });

    test.skipIf(id.startsWith('lanes/'))('reads the same however it was saved', () => {
      for (const [way, save] of Object.entries(SAVED_AS))
        expect(verdictOf(save(log)), way).toEqual({ failures, failureCount });
    });

    test('gives no wrong count when it is cut off', () => {
      const lines = linesOf(log);
      const { totals } = findingsOf(log);
      const step = Math.ceil(lines.length / 30);
      for (let kept = lines.length - 1; kept > 0; kept -= lines.length - kept < 12 ? 1 : step) {
        const cut = findingsOf(`${lines.slice(0, kept).join('\n')}\n`);
        // What is left may be whole: earlier runs, or the errors of a tool that gives no totals.
        const mayBeWhole = totals.length === 0 || (cut.totals.length > 0 && kept < totals.at(-1) - 2);
        if (!mayBeWhole) expect([null, failureCount], `${kept} lines`).toContain(cut.failureCount);
      }
    });
  },
);
