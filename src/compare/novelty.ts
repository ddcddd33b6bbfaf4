import type { Precedent } from '../excerpt/ranking/rank.js';
import { fingerprint } from '../text/fingerprint.js';
import { type ByteSource, lineBlocks } from '../text/source.js';

/** How an output differs from one that passed. */
export interface Novelty {
  precedent: Precedent;
  /** Some lines of a shape that the passing run lacks, to be read wherever they are. */
  alsoAt: number[];
}

const TABLE_MASK = (1 << 22) - 1;
const IN_PASSING_RUN = 1;
const NEW = 2;
const PLACES_AT_EACH_END = 12;
/** Up to this many new shapes are each good evidence. More are a sign that much changed, and count for less. */
const FEW_NEW_SHAPES = 10;

export function compareWithPass(source: ByteSource, passing: ByteSource): Novelty {
  const shapes = new Uint8Array(TABLE_MASK + 1);
  markShapes(passing, shapes, IN_PASSING_RUN);
  const newLines = markShapes(source, shapes, NEW);
  const strength = Math.min(1, FEW_NEW_SHAPES / newLines.length);
  return {
    precedent: (line) => (shapes[line.fingerprint & TABLE_MASK] === IN_PASSING_RUN ? 'seen' : strength),
    alsoAt: [
      ...newLines.slice(0, PLACES_AT_EACH_END),
      ...newLines.slice(PLACES_AT_EACH_END).slice(-PLACES_AT_EACH_END),
    ],
  };
}

/** Marks each shape that has no mark yet, and returns the lines where they first appear. */
function markShapes(source: ByteSource, shapes: Uint8Array, mark: number): number[] {
  const firstLines: number[] = [];
  let line = 1;
  for (const { bytes } of lineBlocks(source)) {
    const text = bytes.toString('latin1');
    for (let start = 0; start < text.length; line++) {
      const slot = fingerprint(bytes, start) & TABLE_MASK;
      if (shapes[slot] === 0) {
        shapes[slot] = mark;
        firstLines.push(line);
      }
      start = text.indexOf('\n', start) + 1;
      if (start === 0) break;
    }
  }
  return firstLines;
}
