import { readPackageFile } from '../package-files.js';
import { hashOf } from '../text/hash.js';

// The o200k vocabulary as a hash table, made by the build. It loads in well under a millisecond, where the
// tokenizer needs 150. A slot holds a token's rank, counted from 1, and 14 bits of its hash in place of its text.
export const VOCABULARY_FILE = 'dist/vocabulary.bin';
const SLOTS = 327_673;
const RANK_MASK = (1 << 18) - 1;
/** The rank of anything that is no token. */
export const NO_RANK = RANK_MASK;

/** The slot that has this hash, or else the empty one where it would go. */
function slotOf(table: Int32Array, hash: number): number {
  let slot = (hash & 0x7fffffff) % SLOTS;
  while (table[slot] !== 0 && ((table[slot] as number) ^ hash) & ~RANK_MASK) slot = (slot + 1) % SLOTS;
  return slot;
}

/** `tokens` are in order of rank, each with one character for each of its bytes. */
export function buildVocabulary(tokens: string[]): Int32Array {
  const table = new Int32Array(SLOTS);
  for (const [rank, token] of tokens.entries()) {
    const hash = hashOf(token);
    table[slotOf(table, hash)] ||= (hash & ~RANK_MASK) | (rank + 1);
  }
  return table;
}

let loaded: Int32Array | undefined;

export function rankOf(latin1: string, start: number, end: number): number {
  loaded ??= new Int32Array(readPackageFile(VOCABULARY_FILE).buffer);
  return (loaded[slotOf(loaded, hashOf(latin1, start, end))] as number) & RANK_MASK || NO_RANK;
}
