/**
 * Five bytes of each alarming word or mark, in any case; `?` is any byte. The stems in a row share their
 * bits in the search, so a find is only a likely place, to be checked by reading the line.
 */
const STEM_ROWS = [
  ['error', 'err! ', ' err '],
  ['fail?', 'fatal'],
  ['excep', 'panic', 'criti', 'n fau', 'xited'],
  ['ot ok', 'o suc', 'l":50', 'l":60', 'canno', 'denie', 'd ref', 'evere'],
  ['✗ ?', '✘ ?', '✖ ?', '✕ ?', '● ?', '❌ ?', ' × ?', '[31m?', ';31m?', '[31;1', '[91m?'],
];
const STEM_BYTES = 5;
const ANY_BYTE = 0x3f;
/** A stem covers three pairs of bytes, and starts in either half of the first: two lanes for each row. */
const PAIRS = 3;
const LANES = 10;
const LAST_PAIR_BITS = ((1 << LANES) - 1) << (LANES * (PAIRS - 1));
const ODD_LANES = 0xaaaaaaaa & LAST_PAIR_BITS;

let pairTable: Int32Array | undefined;

/** For each pair of bytes, bit `position × LANES + lane` is set if no stem in that lane has it there. */
function buildPairTable(): Int32Array {
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte);
  const spellings = (byte = ANY_BYTE) =>
    byte === ANY_BYTE ? everyByte : byte >= 0x61 && byte <= 0x7a ? [byte, byte - 0x20] : [byte];
  const allowed: [lows: number[], highs: number[], bit: number][] = [];
  let allowedAnywhere = 0;
  for (let lane = 0; lane < LANES; lane++) {
    for (const stem of (STEM_ROWS[lane >> 1] as string[]).map((text) => Buffer.from(text))) {
      for (let position = 0; position < PAIRS; position++) {
        const bit = 1 << (position * LANES + lane);
        const first = position * 2 - (lane & 1);
        const [lows, highs] = [spellings(stem[first]), spellings(stem[first + 1])];
        if (lows === highs) allowedAnywhere |= bit;
        else allowed.push([lows, highs, bit]);
      }
    }
  }
  const table = new Int32Array(1 << 16).fill(~allowedAnywhere & ((1 << (LANES * PAIRS)) - 1));
  for (const [lows, highs, bit] of allowed) {
    for (const high of highs) for (const low of lows) (table[(high << 8) | low] as number) &= ~bit;
  }
  return table;
}

/**
 * The offsets in `bytes` at which a stem may start, in order. This is the shift-or search, taking two bytes
 * at a step. `bytes` must start on a multiple of four.
 */
export function findStems(bytes: Buffer): number[] {
  pairTable ??= buildPairTable();
  const table = pairTable;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const offsets: number[] = [];
  let state = -1;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as number;
    const halfway = (state << LANES) | (table[word & 0xffff] as number);
    state = (halfway << LANES) | (table[word >>> 16] as number);
    if ((~(halfway & state) & LAST_PAIR_BITS) === 0) continue;
    if (~halfway & LAST_PAIR_BITS) offsets.push(Math.max(0, at * 4 - (~halfway & ODD_LANES ? 3 : 4)));
    else offsets.push(Math.max(0, at * 4 - (~state & ODD_LANES ? 1 : 2)));
  }
  // The last bytes do not fill a word, so they may hide the end of a stem.
  if (bytes.length >= STEM_BYTES) offsets.push(bytes.length - STEM_BYTES);
  return offsets;
}
