import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFailures } from '../../src/failures/failures.ts';
import { rangesInBoth, rangesOutside } from '../../src/failures/ranges.ts';
import { View } from '../../src/text/view.ts';
import { times, word } from '../support/replay.js';

const read = (lines, range) => readFailures(View.of(`${lines.join('\n')}\n`), range);

test('an unknown runner gives failures of the same model, and no count', () => {
  const { failures, failureCount } = read([
    '✓ starts',
    '✗ adds the tax',
    '    wanted 8 but saw 7',
    '    in spec/cart.lua:12',
    '✓ stops',
    'build/db.zig:3:7: error: no member named open',
  ]);

  expect(failureCount).toBe(null);
  expect(failures).toMatchObject([
    {
      name: 'adds the tax',
      message: 'wanted 8 but saw 7',
      file: 'spec/cart.lua',
      line: 12,
      first: 2,
      last: 4,
      kind: 1,
    },
    { name: null, file: 'build/db.zig', line: 3, first: 6, last: 6, kind: 2 },
  ]);
});

test('a failure that is named again in a summary counts once', () => {
  const { failures } = read([
    '✗ adds the tax',
    '    in spec/cart.lua:12',
    '',
    'done',
    'FAILED adds the tax',
    '1 failed',
  ]);

  expect(failures.map(({ name }) => name)).toEqual(['adds the tax']);
});

test('errors far from the end are found, within the range that is asked for', () => {
  const noise = times(6000, (n) => `compiling ${word(n)}`);
  const lines = ['fatal: no cache', ...noise, 'fatal: no db', ...noise];

  expect(read(lines).failures.map(({ first }) => first)).toEqual([1, 6002]);
  expect(read(lines, { first: 2, last: 12_000 }).failures.map(({ first }) => first)).toEqual([6002]);
});

test("a CI job's failures are those of the step that failed", () => {
  const { failures } = read([
    '##[group]Run ./restore.sh',
    'echo "Error: no token"',
    '##[endgroup]',
    'Error: cache miss',
    '##[group]Run ./deploy.sh',
    '##[endgroup]',
    'fatal: no such host',
    '',
    'giving up',
    '##[error]Process completed with exit code 1.',
    'Post job cleanup.',
    'fatal: not a repository',
  ]);

  expect(failures.map(({ message }) => message)).toEqual(['fatal: no such host']);
});

test('ranges of lines behave as sets of lines', () => {
  const range = fc
    .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(9))
    .map(([first, more]) => ({ first, last: first + more }));
  const linesOf = (ranges) => ranges.flatMap(({ first, last }) => times(last - first + 1, (n) => first + n));
  fc.assert(
    fc.property(range, range, fc.array(range), (whole, other, holes) => {
      const outside = rangesOutside(
        whole,
        holes.toSorted((a, b) => a.first - b.first),
      );

      expect(linesOf(outside)).toEqual(linesOf([whole]).filter((line) => !linesOf(holes).includes(line)));
      expect(linesOf(rangesInBoth([other], outside))).toEqual(
        linesOf(outside).filter((line) => linesOf([other]).includes(line)),
      );
    }),
  );
});
