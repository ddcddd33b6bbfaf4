import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StemSearch } from '../../src/text/stem-search.ts';

test('every stem is found, in any case and at any offset', () => {
  const search = new StemSearch(['error', '?fail', '*✗*'], ' [');
  const piece = fc.constantFrom('error', 'ERROR', ' fail', '[Fail', 'a✗b', 'erro', 'xfail', 'x', '\n');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const bytes = Buffer.from(pieces.join(''));
      const stems = bytes.toString('latin1').matchAll(/(?=error|[ []fail|.\xe2\x9c\x97.)/gi);

      const found = search.find(bytes);

      expect(found).toEqual(expect.arrayContaining(Array.from(stems, ({ index }) => index)));
      expect(found).toEqual(found.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});
