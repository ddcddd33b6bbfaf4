import { readFileSync } from 'node:fs';
import { packageFile } from '../package-files.js';

// The o200k vocabulary as a Bloom filter, made by the build. It loads in well under a millisecond, where the
// tokenizer needs 150. A token sets four bits in each of two words, so most misses cost one read.
export const VOCABULARY_FILE = 'dist/vocabulary.bin';
const WORD_INDEX_BITS = 18;
export const EMPTY_HASH = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export function extendHash(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

function wordIndex(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - WORD_INDEX_BITS);
}

function bitMask(hash: number): number {
  const bits = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (1 << (bits >>> 27)) | (1 << (bits >>> 22)) | (1 << (bits >>> 17)) | (1 << (bits >>> 12));
}

function hasBits(filter: Int32Array, hash: number): boolean {
  const mask = bitMask(hash);
  return ((filter[wordIndex(hash)] as number) & mask) === mask;
}

export function isToken(filter: Int32Array, hash: number): boolean {
  return hasBits(filter, hash) && hasBits(filter, extendHash(hash, 0xff));
}

export function buildVocabulary(tokens: Iterable<Uint8Array>): Int32Array {
  const filter = new Int32Array(1 << WORD_INDEX_BITS);
  for (const token of tokens) {
    const first = token.reduce(extendHash, EMPTY_HASH);
    for (const hash of [first, extendHash(first, 0xff)]) {
      filter[wordIndex(hash)] = (filter[wordIndex(hash)] as number) | bitMask(hash);
    }
  }
  return filter;
}

let loaded: Int32Array | undefined;

export function loadVocabulary(): Int32Array {
  loaded ??= new Int32Array(readFileSync(packageFile(VOCABULARY_FILE)).buffer);
  return loaded;
}
