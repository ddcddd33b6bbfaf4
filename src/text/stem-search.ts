import { LF } from './source.js';

const STEM_BYTES = 5;
/** Any three bytes in a row hold the start of a stem's first, second or third trigram, so the rest are skipped. */
const STRIDE = 3;
const EDGE = 0x3f;
const ANY = 0x2a;
/** Room to read on either side of a block, because one read out of bounds undoes V8's optimised code. */
const MARGIN = 32;

let padded = Buffer.alloc(0);

/** Finds any of a few dozen five-byte stems, ignoring case. It reads no lines, so it is quick on any input. */
export class StemSearch {
  private readonly stems: (string | Buffer)[];
  private readonly edges: Buffer;
  /** By a trigram's hash: a bit for each position that it has in some stem. */
  private positions: Uint8Array | undefined;

  /** In a stem, `?` matches any byte of `edges`, and `*` any byte at all. */
  constructor(stems: (string | Buffer)[], edges: string) {
    this.stems = stems;
    this.edges = Buffer.from(edges, 'latin1');
  }

  /** The offsets at which a stem starts, in order, and a few where only its trigrams do. */
  find(bytes: Buffer): number[] {
    this.positions ??= positionsOf(this.stems, this.edges);
    const end = MARGIN + bytes.length;
    if (padded.length < end + MARGIN) padded = Buffer.allocUnsafeSlow(2 * end);
    padded.fill(LF, 0, MARGIN).fill(LF, end, end + MARGIN);
    bytes.copy(padded, MARGIN);
    const words = new DataView(padded.buffer, padded.byteOffset, padded.length);
    const { positions } = this;
    const offsets: number[] = [];
    for (let at = MARGIN; at < end; at += 4 * STRIDE) {
      at = skipUnlikely(words, positions, at, end);
      for (let found = stemsNear(words, positions, at); found !== 0; found &= found - 1)
        offsets.push(Math.max(0, at - 2 - MARGIN + 31 - Math.clz32(found & -found)));
    }
    return offsets;
  }
}

/** Of the low three bytes, without their case bits. */
function hashOf(word: number): number {
  return Math.imul(word & 0xdfdfdf, 0x2c1b3c6d) >>> 16;
}

function positionsOf(stems: (string | Buffer)[], edges: Buffer): Uint8Array {
  const positions = new Uint8Array(1 << 16);
  const everyByte = [...Array(256).keys()];
  for (const text of stems) {
    const choices = [...Buffer.from(text)].map((byte) =>
      byte === ANY ? everyByte : byte === EDGE ? edges : [byte],
    );
    if (choices.length !== STEM_BYTES)
      throw new RangeError(`the stem ${text} is not ${STEM_BYTES} bytes long`);
    for (let position = 0; position < STRIDE; position++) {
      const [firsts = [], seconds = [], thirds = []] = choices.slice(position);
      for (const first of firsts)
        for (const second of seconds)
          for (const third of thirds)
            (positions[hashOf(first | (second << 8) | (third << 16))] as number) |= 1 << position;
    }
  }
  return positions;
}

/** Passes over groups of four trigrams that are in no stem. Literals, unlike named constants, cost nothing here. */
function skipUnlikely(words: DataView, positions: Uint8Array, from: number, end: number): number {
  let at = from;
  for (; at < end; at = (at + 12) | 0) {
    const found =
      (positions[hashOf(words.getInt32(at, true))] as number) |
      (positions[hashOf(words.getInt32(at + 3, true))] as number) |
      (positions[hashOf(words.getInt32(at + 6, true))] as number) |
      (positions[hashOf(words.getInt32(at + 9, true))] as number);
    if (found !== 0) break;
  }
  return at;
}

/** A bit for each of the twelve offsets from `at - 2` at which a stem starts. */
function stemsNear(words: DataView, positions: Uint8Array, at: number): number {
  let found = 0;
  let matched = 0;
  for (let step = 0; step < 14; step++) {
    matched = ((matched << 1) | 1) & (positions[hashOf(words.getInt32(at - 2 + step, true))] as number);
    found |= (matched & 4) << step;
  }
  return found >> 4;
}
