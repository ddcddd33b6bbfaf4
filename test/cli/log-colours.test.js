import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogColours } from '../../src/cli/presenters/terminal/log-colours.ts';
import { cleanText } from '../../src/text/clean.ts';
import { messyLine } from '../support/reading.js';

const paint = (colours, raw) => colours.paint(raw, cleanText(raw));

test('a painted line is the shown line, with nothing added but colours', () => {
  fc.assert(
    fc.property(fc.array(messyLine), (lines) => {
      const colours = new LogColours();
      for (const raw of lines.map(String))
        expect(paint(colours, raw).replace(/\x1b\[[\d;]+m/g, '')).toBe(cleanText(raw));
    }),
  );
});

test('a colour lasts over lines until its reset, and concealing is dropped', () => {
  const colours = new LogColours();

  expect(['\x1b[01;8;38;5;8mone', 'two\x1b[m', 'three'].map((raw) => paint(colours, raw))).toEqual([
    '\x1b[1;38;5;8mone\x1b[0m',
    '\x1b[1;38;5;8mtwo\x1b[0m\x1b[0m',
    'three',
  ]);
});

test('a line that was masked is shown as the reply has it', () => {
  expect(new LogColours().paint('key \x1b[31msecret', 'key [masked]')).toBe('key [masked]');
});
