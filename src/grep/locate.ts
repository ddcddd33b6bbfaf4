import { type Span, safeCut } from '../text/long-line.js';
import { skipRunnerPrefix } from '../text/runner-prefix.js';
import { type ByteSource, readBytes } from '../text/source.js';
import type { Piece } from './huge-lines.js';
import { Ripgrep } from './ripgrep.js';
import { SearchableText } from './searchable.js';

/** No row shows this much of a match, so the rest need not be read. */
const MAX_MATCH_LENGTH = 4096;
const LOCATING_ARGS = [
  '--only-matching',
  '--line-number',
  '--byte-offset',
  `--max-columns=${MAX_MATCH_LENGTH}`,
  '--max-columns-preview',
];

/** `start` and `end` count bytes of the piece's cleaned text. A very long match is cut short. */
export interface Match extends Span {
  piece: Piece;
  text: string;
}

/** Every match in the pieces, in order and in batches. */
export async function* locateMatches(
  source: ByteSource,
  pieces: Piece[],
  expression: string,
): AsyncGenerator<Match[]> {
  if (pieces.length === 0) return;
  const streamOffsets = [0];
  const input = new SearchableText(source).pieces(pieces, ({ length }) =>
    streamOffsets.push((streamOffsets.at(-1) as number) + length + 1),
  );
  const measurer = new SearchableText(source);
  let current: { piece: Piece; own: Span } | undefined;

  const parse = (row: string): Match | [] => {
    const [, position = '', offset = '', text = ''] = /^(\d+):(\d+):(.*)/s.exec(row) ?? [];
    const piece = pieces[Number(position) - 1];
    if (!piece) return [];
    const streamOffset = streamOffsets[Number(position) - 1] as number;
    if (current?.piece !== piece) {
      const length = (streamOffsets[Number(position)] as number) - streamOffset - 1;
      const before = measurer.piece({ start: piece.start, end: piece.own.start }).length;
      const after = measurer.piece({ start: piece.own.end, end: piece.end }).length;
      current = { piece, own: { start: before, end: length - after } };
    }
    const start = Number(offset) - streamOffset;
    const end = start + Buffer.byteLength(text);
    // One that fills the lead-in began too far back for the piece before to have seen its end.
    const isOwn =
      start < current.own.end && (start >= current.own.start || (start === 0 && end > current.own.start));
    return isOwn ? { piece, start, end, text } : [];
  };

  const search = new Ripgrep(expression, LOCATING_ARGS, input);
  for await (const rows of search.rows()) yield rows.flatMap(parse);
}

/** Where a byte of a piece's cleaned text is in the file: after the longest start that cleans to no more. */
export function fileOffset(
  source: ByteSource,
  piece: Span,
  cleanedOffset: number,
  text: SearchableText,
): number {
  let low = piece.start + skipRunnerPrefix(readBytes(source, piece.start, piece.start + 64), 0);
  for (let high = piece.end; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (text.piece({ start: piece.start, end: safeCut(source, middle, piece.start) }).length <= cleanedOffset)
      low = middle;
    else high = middle - 1;
  }
  return safeCut(source, low, piece.start);
}
