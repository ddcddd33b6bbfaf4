/** Five bytes of each alarming word, colour or mark. Case is ignored, and `?` is the edge of a word. */
// biome-ignore format: one row for each sort of stem
const STEMS = [
  'error', ' err!', ' err ', '[err]', '?fail', 'fatal', 'excep', 'panic', 'criti', '?seve', 'l":50', 'l":60',
  'ot ok', 'no su', 'canno', 'denie', 'refus', 'n fau', ' exit', 'abort', 't fou', '____ ',
  '\x1b[31m', '\x1b[31;', '\x1b[91m', '1;31m', '0;31m',
  '?✗?', '?✘?', '?✖?', '?✕?', '?●?', '?❌?', '?× ?',
];
const STEM_BYTES = 5;
/** Any three bytes in a row hold the start of a stem's first, second or third trigram, so the rest are skipped. */
const STRIDE = 3;
const EDGE = 0x3f;
/** `m` ends a colour. */
const WORD_EDGES = ' \n\t\x1bm[("=:';
const CASE_BIT = 0x20;

interface StemTable {
  /** By a trigram's hash: a bit for each position that it has in some stem. */
  positions: Uint8Array;
  /** By a trigram's hash: the stems that have it. */
  stems: Map<number, Buffer[]>;
}

let table: StemTable | undefined;

/** Of the low three bytes, without their case bits. */
function hashOf(word: number): number {
  return Math.imul(word & 0xdfdfdf, 0x2c1b3c6d) >>> 16;
}

function buildTable(): StemTable {
  const built: StemTable = { positions: new Uint8Array(1 << 16), stems: new Map() };
  for (const stem of STEMS.map((text) => Buffer.from(text))) {
    for (let position = 0; position < STRIDE; position++) {
      const wildcard = stem.subarray(position, position + 3).indexOf(EDGE);
      const known = stem.readUIntLE(position, 3) & ~(wildcard < 0 ? 0 : 0xff << (8 * wildcard));
      for (const byte of wildcard < 0 ? [0] : Buffer.from(WORD_EDGES)) {
        const hash = hashOf(known | (byte << (8 * wildcard)));
        (built.positions[hash] as number) |= 1 << position;
        if (!built.stems.get(hash)?.push(stem)) built.stems.set(hash, [stem]);
      }
    }
  }
  return built;
}

/** The offsets in `bytes` at which a stem starts, in order. It reads no lines, so it is quick on any input. */
export function findStems(bytes: Buffer): number[] {
  table ??= buildTable();
  const { positions, stems } = table;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const offsets: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    at = skipUnlikely(words, positions, at);
    for (const end = Math.min(at + 4 * STRIDE, bytes.length); at < end; at += STRIDE) {
      const hash = hashOf((bytes[at] as number) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16));
      for (
        let bits = positions[hash] as number, start = at - 2;
        bits !== 0;
        bits = (bits << 1) & 7, start++
      ) {
        if (bits & 4 && holdsOneOf(stems.get(hash) as Buffer[], bytes, start))
          offsets.push(Math.max(0, start));
      }
    }
  }
  return offsets;
}

/** Passes over groups of four trigrams that are in no stem. Literals, unlike named constants, cost nothing here. */
function skipUnlikely(words: DataView, positions: Uint8Array, from: number): number {
  let at = from;
  for (const end = words.byteLength - 13; at <= end; at += 12) {
    const found =
      (positions[hashOf(words.getInt32(at, true))] as number) |
      (positions[hashOf(words.getInt32(at + 3, true))] as number) |
      (positions[hashOf(words.getInt32(at + 6, true))] as number) |
      (positions[hashOf(words.getInt32(at + 9, true))] as number);
    if (found !== 0) break;
  }
  return at;
}

function holdsOneOf(stems: Buffer[], bytes: Buffer, start: number): boolean {
  for (let index = 0; index < stems.length; index++) {
    const stem = stems[index] as Buffer;
    let at = 0;
    while (
      at < STEM_BYTES &&
      (stem[at] === EDGE || (((stem[at] as number) ^ (bytes[start + at] as number)) & ~CASE_BIT) === 0)
    )
      at++;
    if (at === STEM_BYTES) return true;
  }
  return false;
}
