import { ESC } from '../../text/escapes.js';
import { afterColours, beforeColours } from './colours.js';
import { GRAM_BYTES, GramSieve } from './gram-sieve.js';
import type { Secret, SecretSpan } from './mask.js';

/** Only a value's first bytes are indexed, so that a long one costs no more than a short one. */
const INDEXED_BYTES = 64;
/** A value is sure to be found while colours cut it into no more pieces than this. `grep --color` makes three. */
const COLOURED_PIECES = 3;

interface KnownValue extends Secret {
  bytes: Buffer;
}

/** Finds all of any number of values in one pass. Each is at least four bytes long and on one line. */
export class KnownValues {
  private readonly byValue = new Map<string, KnownValue>();
  /** Where a gram stands in the values that have it. */
  private readonly offsetsByGram = new Map<number, Set<number>>();
  /** By a hash of their indexed bytes, so that thousands that start alike need not each be compared. */
  private readonly byHash = new Map<number, KnownValue[]>();
  private readonly isIndexedLength = new Uint8Array(INDEXED_BYTES + 1);
  private readonly unindexed: KnownValue[] = [];
  private sieve: GramSieve | undefined;
  private shortestBytes = INDEXED_BYTES;

  constructor(secrets: Secret[] = []) {
    for (const secret of secrets) this.add(secret);
  }

  get secrets(): Secret[] {
    return [...this.byValue.values()];
  }

  /** False if the value is known already. */
  add(secret: Secret): boolean {
    if (this.byValue.has(secret.value)) return false;
    const known = { ...secret, bytes: Buffer.from(secret.value) };
    this.byValue.set(secret.value, known);
    this.unindexed.push(known);
    return true;
  }

  find(bytes: Buffer): (SecretSpan & Secret)[] {
    if (this.byValue.size === 0) return [];
    const sieve = this.indexed();
    const isColoured = bytes.includes(ESC);
    const pieceBytes = Math.ceil(this.shortestBytes / (isColoured ? COLOURED_PIECES : 1));
    const starts = new Set<number>();
    for (const at of sieve.find(bytes, Math.max(1, pieceBytes - GRAM_BYTES + 1)))
      for (const offset of this.offsetsByGram.get(bytes.readInt32LE(at)) ?? [])
        starts.add(stepBack(bytes, at, offset));
    return [...starts].flatMap((start) => this.valuesAt(bytes, start));
  }

  private valuesAt(bytes: Buffer, start: number): (SecretSpan & Secret)[] {
    const spans: (SecretSpan & Secret)[] = [];
    const longestBytes = this.isIndexedLength.lastIndexOf(1);
    let hash = 0;
    for (let length = 1, at = start; length <= longestBytes && at >= 0 && at < bytes.length; length++) {
      hash = extendHash(hash, bytes[at] as number);
      at = bytes[at + 1] === ESC ? afterColours(bytes, at + 1) : at + 1;
      if (!this.isIndexedLength[length]) continue;
      for (const { name, value, bytes: sought } of this.byHash.get(hash) ?? []) {
        const end = endOf(sought, bytes, start);
        if (end >= 0) spans.push({ name, value, start, end });
      }
    }
    return spans;
  }

  /** Put off until there is something to search, because most commands print little or nothing. */
  private indexed(): GramSieve {
    this.sieve ??= new GramSieve();
    for (const known of this.unindexed.splice(0)) {
      const length = Math.min(known.bytes.length, INDEXED_BYTES);
      this.shortestBytes = Math.min(this.shortestBytes, length);
      for (let offset = 0; offset + GRAM_BYTES <= length; offset++) {
        const gram = known.bytes.readInt32LE(offset);
        this.sieve.add(gram);
        this.offsetsByGram.set(gram, (this.offsetsByGram.get(gram) ?? new Set<number>()).add(offset));
      }
      const hash = known.bytes.subarray(0, length).reduce(extendHash, 0);
      const alike = this.byHash.get(hash) ?? [];
      alike.push(known);
      this.byHash.set(hash, alike);
      this.isIndexedLength[length] = 1;
    }
    return this.sieve;
  }
}

const extendHash = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);

/** The offset `count` bytes before `from`, not counting colours. */
function stepBack(bytes: Buffer, from: number, count: number): number {
  let at = from;
  for (let step = 0; step < count; step++) at = beforeColours(bytes, at) - 1;
  return at;
}

/** Where a value ends if it stands at `start`, colours aside; otherwise -1. */
function endOf(value: Buffer, bytes: Buffer, start: number): number {
  let at = start;
  for (const byte of value) {
    if (bytes[at] === ESC) at = afterColours(bytes, at);
    if (bytes[at++] !== byte) return -1;
  }
  return at;
}
