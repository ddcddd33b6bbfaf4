import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryWindow, WINDOW_BYTES } from '../../src/capture/memory-window.js';
import { excerpt } from '../../src/index.js';
import { expectWithinBudget } from '../support/budget.js';
import { chunked, outputs } from '../support/outputs.js';
import { sandbox } from '../support/sandbox.js';

const countLines = (bytes) =>
  bytes.toString('latin1').replace(/\n$/, '').split('\n').length * Math.sign(bytes.length);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 70_000 }), { minLength: 1, maxLength: 8 });

test('any bytes in any chunking are saved exactly, add up, and are excerpted within the budget', async () => {
  const { store } = sandbox();
  const settings = fc.record({
    budget: fc.constantFrom(200, 500, 2000),
    exitCode: fc.constantFrom(0, 1, null),
    trust: fc.constantFrom('first-party-built-in', 'web-search'),
    sensitivity: fc.constantFrom('public', 'public', 'secret'),
  });
  await fc.assert(
    fc.asyncProperty(outputs, chunkSizes, settings, async (bytes, sizes, options) => {
      const reply = await excerpt(chunked(bytes, sizes), {
        ...options,
        dir: store,
        env: { SPILL_DIR: store },
      });
      expect(reply).toMatchObject({ bytes: bytes.length, lines: countLines(bytes) });
      expect(reply.shownLines + reply.omittedLines).toBe(reply.lines);
      if (reply.chunks)
        expect(Buffer.concat(reply.chunks.map((chunk) => chunk.bytes)).equals(bytes)).toBe(true);
      if (!reply.spilled) return;
      if (options.sensitivity !== 'secret') expect(readFileSync(reply.path).equals(bytes)).toBe(true);
      expect(reply.parts.map(({ first }) => first)).toEqual(
        [1, ...reply.parts.map(({ last }) => last + 1)].slice(0, reply.parts.length),
      );
      expect(reply.text.isWellFormed() && isUtf8(Buffer.from(reply.text))).toBe(true);
      expect(reply.text).not.toMatch(/[\0-\x08\x0b-\x1f\x7f-\x9f]/);
      expectWithinBudget(reply.text, options.budget);
    }),
    { numRuns: 150 },
  );
});

test('memory holds the true tail, whatever the chunking', () => {
  const stream = Buffer.from(Uint32Array.from({ length: WINDOW_BYTES }, (_, index) => index).buffer);
  const sizes = fc.array(fc.integer({ min: 1, max: 1.5 * WINDOW_BYTES }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 1, max: WINDOW_BYTES }), (lengths, tailBytes) => {
      const memory = new MemoryWindow(0);
      for (const length of lengths) memory.push(stream.subarray(memory.size, memory.size + length));
      expect(memory.tail(tailBytes).equals(stream.subarray(0, memory.size).subarray(-tailBytes))).toBe(true);
    }),
  );
});
