import fc from 'fast-check';
import { expect, test } from 'vitest';
import { handOver } from '../../src/text/head-start.js';
import { ShapeCounter } from '../../src/text/shapes/counter.js';
import { shapesOf } from '../../src/text/shapes/shapes.js';
import { View } from '../../src/text/view.js';
import { times, word } from '../support/replay.js';

const shapesIn = (lines) => shapesOf(View.of(`${lines.join('\n')}\n`));
const countsIn = (lines) => shapesIn(lines).all.map(({ count }) => count);

test.each([
  ['paths', (n) => `CC obj/${word(n)}_${n}.o`],
  ['unquoted names', (n) => `Setting up ${word(n)} image layer ${n}`],
  ['names that come first', (n) => `${word(n)} logged in`],
  ['fifteen names', (n) => `✓ handles ${word(n % 15)}`],
  ['colours and padding', (n) => `\x1b[3${n % 7}mok\x1b[0m ${' '.repeat(n % 9)}${n}ms`],
  ['Chinese', (n) => `已处理${n}个文件`],
  ['Russian', (n) => `Сборка модуля ${word(n)} завершена за ${n}.5 с`],
  ['a lane', (n) => `web:build: dist/${word(n)}.js ${n}.2 kB`],
  ['redrawn lines', (n) => `${'a b '.repeat(n % 5)}\rdone ${n}\r`],
])('lines that differ in %s have one shape', (_, line) => {
  expect(countsIn(times(1000, line))).toEqual([1000]);
});

test('a rare value keeps a shape of its own, even beside fields that vary', () => {
  const line = (n) => `${word(n)} "GET /a/${n}" ${n % 100 === 70 ? 502 : 200} ${n * 7}`;
  expect(countsIn(times(3000, line))).toEqual([2970, 30]);
});

test('a line that is drawn over is not counted', () => {
  const frame = (n) => [`${n > 0 ? '\x1b[2A' : ''}first ${n}`, `the second ${n}`];
  const shapes = shapesIn(['title', ...times(100, frame), 'end']);
  const current = times(202, (n) => n + 1).filter((line) => !shapes.isOverwritten(line));
  expect(current).toEqual([1, 200, 201, 202]);
  expect(shapes.all.map(({ first, count }) => [first, count])).toEqual(current.map((line) => [line, 1]));
});

test('a row that the cursor only passes stays', () => {
  const shapes = shapesIn(['a', 'b', 'c', '\x1b[3Anew a', '\x1b[2Bd']);
  expect([1, 2, 3, 4, 5].filter((line) => shapes.isOverwritten(line))).toEqual([1]);
});

test('the result is the same however the output is cut, and whenever it is read', () => {
  const pieces = [
    '\n',
    '\n',
    '\r',
    ' ',
    'ab',
    '12',
    '.',
    '/',
    '✓',
    '\x1b[31m',
    '\x1b[2A',
    '\x1b[2K',
    '\x1b',
    '\x1b]0;',
    'x y'.repeat(800),
  ];
  const summary = (shapes) => [
    shapes.lines,
    shapes.all.map(({ first, last, count }) => [first, last, count]),
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { maxLength: 80, size: 'max' }),
      fc.array(fc.nat(700), { maxLength: 20 }),
      (parts, sizes) => {
        const bytes = Buffer.from(parts.join(''));
        const counter = new ShapeCounter();
        for (const size of sizes) counter.push(bytes.subarray(counter.bytes, counter.bytes + size));
        const whole = shapesOf(View.of(bytes));
        const view = View.of(bytes);
        handOver(view, [counter]);
        expect(summary(shapesOf(view))).toEqual(summary(whole));
        expect(whole.lines).toBe(View.of(bytes).lineCount);
      },
    ),
    { seed: 13, numRuns: 300 },
  );
});
