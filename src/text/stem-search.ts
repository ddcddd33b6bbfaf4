import { LF } from './source.js';

const STEM_BYTES = 5;
const FIRST = 1;
const SECOND = 2;
const EDGE = 0x3f;
const ANY = 0x2a;
/** Room to read on either side of a block, because one read out of bounds undoes V8's optimised code. */
const MARGIN = 32;

let padded = Buffer.alloc(0);

/**
 * Finds any of many five-byte stems, ignoring case. It reads no lines, so it is quick on any input. A stem has two
 * *grams* of four bytes, `erro` and `rror`, so a look at every other byte cannot miss it.
 */
export class StemSearch {
  private readonly stems: (string | Buffer)[];
  private readonly edges: Buffer;
  /** By a gram's hash: whether it is `FIRST` in some stem, and whether it is `SECOND` in some. */
  private positions: Uint8Array | undefined;

  /** In a stem, `?` matches any byte of `edges`, and `*` any byte at all. */
  constructor(stems: (string | Buffer)[], edges: string) {
    this.stems = stems;
    this.edges = Buffer.from(edges, 'latin1');
  }

  /** The offsets at which a stem starts, in order, and a few where only its grams do. */
  find(bytes: Buffer): number[] {
    this.positions ??= positionsOf(this.stems, this.edges);
    const end = MARGIN + bytes.length;
    if (padded.length < end + MARGIN) padded = Buffer.allocUnsafeSlow(2 * end);
    padded.fill(LF, 0, MARGIN).fill(LF, end, end + MARGIN);
    bytes.copy(padded, MARGIN);
    const words = new DataView(padded.buffer, padded.byteOffset, padded.length);
    const { positions } = this;
    const offsets: number[] = [];
    for (let at = MARGIN; at < end; at += 8) {
      at = skipUnlikely(words, positions, at, end);
      for (let found = stemsNear(words, positions, at); found !== 0; found &= found - 1)
        offsets.push(Math.max(0, at - 1 - MARGIN + 31 - Math.clz32(found & -found)));
    }
    return offsets;
  }
}

/** Without the bytes' case bits. */
function hashOf(gram: number): number {
  return Math.imul(gram & 0xdfdfdfdf, 0x2c1b3c6d) >>> 16;
}

function positionsOf(stems: (string | Buffer)[], edges: Buffer): Uint8Array {
  const positions = new Uint8Array(1 << 16);
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => (byte & 0x20) === 0);
  const mark = (bytes: Buffer, at: number, end: number, gram: number, position: number): void => {
    if (at === end) (positions[hashOf(gram)] as number) |= position;
    else if (bytes[at] !== ANY && bytes[at] !== EDGE)
      mark(bytes, at + 1, end, (gram >>> 8) | ((bytes[at] as number) << 24), position);
    else
      for (const byte of bytes[at] === ANY ? everyByte : edges)
        mark(bytes, at + 1, end, (gram >>> 8) | (byte << 24), position);
  };
  for (const stem of stems) {
    const bytes = typeof stem === 'string' ? Buffer.from(stem) : stem;
    if (bytes.length !== STEM_BYTES) throw new RangeError(`the stem ${stem} is not ${STEM_BYTES} bytes long`);
    mark(bytes, 0, 4, 0, FIRST);
    mark(bytes, 1, 5, 0, SECOND);
  }
  return positions;
}

/** Passes over groups of four grams that are in no stem. Literals, unlike named constants, cost nothing here. */
function skipUnlikely(words: DataView, positions: Uint8Array, from: number, end: number): number {
  let at = from;
  for (; at < end; at = (at + 8) | 0) {
    const found =
      (positions[hashOf(words.getInt32(at, true))] as number) |
      (positions[hashOf(words.getInt32(at + 2, true))] as number) |
      (positions[hashOf(words.getInt32(at + 4, true))] as number) |
      (positions[hashOf(words.getInt32(at + 6, true))] as number);
    if (found !== 0) break;
  }
  return at;
}

/** A bit for each of the eight offsets from `at - 1` at which a stem starts. */
function stemsNear(words: DataView, positions: Uint8Array, at: number): number {
  let found = 0;
  let before = 0;
  for (let step = 0; step < 9; step++) {
    const here = positions[hashOf(words.getInt32(at - 1 + step, true))] as number;
    found |= (before & (here >> 1)) << step;
    before = here;
  }
  return found >> 1;
}
