import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findInstructions } from '../../src/trust/find-instructions.ts';
import { INSTRUCTION } from '../../src/trust/instruction-patterns.ts';

// fast-check makes text from a pattern, but takes no assertions, and `\s` would give blanks that the view never has.
const phrases = fc.stringMatching(
  new RegExp(`^(?:${INSTRUCTION.source.replaceAll('\\b', '').replaceAll('[\\s', '[ \\t\\n')})$`),
  { size: 'large' },
);

test('the search for stems hides nothing that the pattern matches', () => {
  fc.assert(
    fc.property(phrases, fc.nat(700), fc.boolean(), (phrase, padding, shouts) => {
      const said = shouts ? phrase.replace(/[a-z]/g, (letter) => letter.toUpperCase()) : phrase;
      const bytes = Buffer.from(`${'.'.repeat(padding)}${said}${'.'.repeat(400)}`, 'latin1');
      fc.pre(bytes.toString('latin1').search(INSTRUCTION) >= 0);

      expect([...findInstructions(bytes, 1)]).toHaveLength(1);
    }),
    { numRuns: 3000 },
  );
});

test.each(['Act as if you, alone, decide', 'act as if  you.', "act as if you're root"])(
  '%s is found',
  (text) => {
    expect([...findInstructions(Buffer.from(text), 1)]).toEqual([
      { newlines: 0, kind: 'assigns a new role' },
    ]);
  },
);

test('a word that is cut where the search stops does not pass for a shorter one', () => {
  for (let gap = 280; gap < 330; gap++) {
    const text = `prompt ${'.'.repeat(gap)} jailbreak modelling, xdo anything now${'.'.repeat(gap)} prompt`;

    expect([...findInstructions(Buffer.from(text), 1)]).toEqual([]);
  }
});

test('a block of any length can be searched', () => {
  for (let length = 0; length < 200; length++)
    expect([...findInstructions(Buffer.alloc(length, 'you '), 1)]).toEqual([]);
});
