import { EMPTY_HASH, extendHash, isToken, loadVocabulary } from './vocabulary.js';

const SPACE = 0x20;
const TAB = 0x09;
/** A longer token is rarely found after this many bytes without one. */
const MAX_MISSES = 8;
/** Taking the longest token at each step finds fewer than byte-pair encoding does, mostly in runs of letters or symbols. */
const MARGIN = 1.005;
const SPLIT_RUN_MARGIN = 0.11;

/** Estimates o200k tokens by taking the longest known token at each step. The result has a fraction. */
export function estimateTokens(bytes: Uint8Array): number {
  const vocabulary = loadVocabulary();
  let tokens = 0;
  for (let start = 0; start < bytes.length; tokens += MARGIN) {
    let end = start + 1;
    let hash = extendHash(EMPTY_HASH, bytes[start] as number);
    // The tokenizer joins a lone symbol to the word after it, but not the last symbol of a run.
    const isInSymbolRun =
      start > 0 && isSymbol(bytes[start] as number) && isSymbol(bytes[start - 1] as number);
    for (let at = end; at < bytes.length && at - end < MAX_MISSES; at++) {
      if (isInSymbolRun && isLetter(bytes[at] as number)) break;
      hash = extendHash(hash, bytes[at] as number);
      if (isToken(vocabulary, hash)) end = at + 1;
    }
    const last = bytes[end - 1] as number;
    const next = bytes[end] ?? 0;
    if ((isLetter(last) && isLetter(next)) || (isSymbol(last) && isSymbol(next))) tokens += SPLIT_RUN_MARGIN;
    // The tokenizer leaves the last blank of a run to the word after it.
    const endsBlankRun = (last === SPACE || last === TAB) && next > SPACE && end - start > 1;
    start = endsBlankRun ? end - 1 : end;
  }
  return tokens;
}

function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}

function isSymbol(byte: number): boolean {
  return byte > SPACE && byte < 0x7f && !isLetter(byte) && (byte < 0x30 || byte > 0x39);
}
