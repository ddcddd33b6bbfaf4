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
  private readonly byGram = new Map<number, { known: KnownValue; offset: number }[]>();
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
    const spans: (SecretSpan & Secret)[] = [];
    const lastStarts = new Map<KnownValue, number>();
    for (const at of sieve.find(bytes, Math.max(1, pieceBytes - GRAM_BYTES + 1))) {
      for (const { known, offset } of this.byGram.get(bytes.readInt32LE(at)) ?? []) {
        const end = matchForwards(bytes, at, known.bytes, offset);
        const start = end < 0 ? -1 : matchBackwards(bytes, at, known.bytes, offset);
        if (start < 0 || lastStarts.get(known) === start) continue;
        lastStarts.set(known, start);
        spans.push({ name: known.name, value: known.value, start, end });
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
        const holders = this.byGram.get(gram) ?? [];
        holders.push({ known, offset });
        this.byGram.set(gram, holders);
      }
    }
    return this.sieve;
  }
}

/** Where the value ends if its bytes from `offset` on stand at `from`, stepping over colours; otherwise -1. */
function matchForwards(bytes: Buffer, from: number, value: Buffer, offset: number): number {
  let at = from;
  for (let position = offset; position < value.length; position++) {
    if (bytes[at] === ESC) at = afterColours(bytes, at);
    if (bytes[at++] !== value[position]) return -1;
  }
  return at;
}

/** Where the value starts if its bytes before `offset` stand before `from`; otherwise -1. */
function matchBackwards(bytes: Buffer, from: number, value: Buffer, offset: number): number {
  let at = from;
  for (let position = offset - 1; position >= 0; position--) {
    at = beforeColours(bytes, at);
    if (bytes[--at] !== value[position]) return -1;
  }
  return at;
}
