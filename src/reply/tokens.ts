import { detached } from '../text/detached.js';
import { NO_RANK, rankOf } from './vocabulary.js';

// o200k's rule for splitting text, on UTF-8 read as Latin-1: its own, with Unicode's classes, takes 5 ms to compile.
// Outside ASCII, the blocks of punctuation, symbols and emoji count as symbols and all else as letters.
const WIDE_SYMBOL = '(?:\\xc2|\\xe2.|\\xe3\\x80|\\xef[\\xb8-\\xbf]|\\xf0\\x9f.).';
const SYMBOL = `(?:[^\\t\\n\\r \\dA-Za-z\\x80-\\xff]|${WIDE_SYMBOL})`;
const LOWER = `(?:[a-z]|(?!${WIDE_SYMBOL})[\\xc0-\\xff][\\x80-\\xbf]{0,3})`;
/** Merging takes the square of a piece's length, and hardly any token is longer than this. */
const RUN = '{1,128}';
const PIECE = new RegExp(
  [
    `(?:[ \\t]|${SYMBOL})?(?:[A-Z]${RUN}|(?=${LOWER}))(?:${LOWER}${RUN})?(?:'(?:[sdmt]|ll|ve|re))?`,
    '\\d{1,3}',
    ` ?${SYMBOL}${RUN}(?:[\\r\\n/]${RUN})?`,
    `(?:[ \\t\\r\\n]${RUN})?[\\r\\n]`,
    `[ \\t]${RUN}(?![^ \\t])`,
    '[^]',
  ].join('|'),
  'y',
);

/** The lines of one output are made of the same pieces, and a line is often measured more than once. */
const tokensByPiece = new Map<string, number>();
const MAX_REMEMBERED_PIECES = 5000;

/** Counts o200k tokens by its own method, so only a clash of hashes or a rare script makes the result differ. */
export function estimateTokens(bytes: Buffer): number {
  const text = bytes.toString('latin1');
  let tokens = 0;
  for (let start = 0; start < text.length; start = PIECE.lastIndex) {
    PIECE.lastIndex = start;
    PIECE.test(text);
    const piece = text.slice(start, PIECE.lastIndex);
    tokens += piece.length === 1 ? 1 : (tokensByPiece.get(piece) ?? learnPiece(piece));
  }
  return tokens;
}

function learnPiece(piece: string): number {
  const tokens = rankOf(piece, 0, piece.length) === NO_RANK ? countMerged(piece) : 1;
  if (tokensByPiece.size === MAX_REMEMBERED_PIECES) tokensByPiece.clear();
  tokensByPiece.set(detached(piece), tokens);
  return tokens;
}

/** Byte-pair encoding: the two neighbours that make the lowest rank are joined, until none make a token. */
function countMerged(text: string): number {
  const edges: number[] = [];
  const pairRanks: number[] = [];
  for (let at = 0; at <= text.length; at++) {
    edges.push(at);
    if (at + 2 <= text.length) pairRanks.push(rankOf(text, at, at + 2));
  }
  for (let lowest = Math.min(...pairRanks); lowest < NO_RANK; lowest = Math.min(...pairRanks)) {
    const joined = pairRanks.indexOf(lowest);
    edges.splice(joined + 1, 1);
    pairRanks.splice(joined, 1);
    for (let pair = Math.max(0, joined - 1); pair <= joined && pair < pairRanks.length; pair++)
      pairRanks[pair] = rankOf(text, edges[pair] as number, edges[pair + 2] as number);
  }
  return edges.length - 1;
}
