import { INDEX_STRIDE_BYTES } from '../text/line-index.js';
import { lastFrame, type Span, safeCut, WHOLE_LINE_BYTES } from '../text/long-line.js';
import type { View } from '../text/view.js';
import { LINE_NUMBER_ARGS, Ripgrep } from './ripgrep.js';
import { SearchableText } from './searchable.js';

// ripgrep holds a whole line in memory, so huge lines are left out of the main search and searched in pieces.
const PIECE_BYTES = 512 * 1024;
/** A match of up to this size lies wholly inside some piece. */
const OVERLAP_BYTES = 16 * 1024;
/** Enough of what comes before a piece's own bytes for a window, and for `\b` to see. */
const LEAD_IN_BYTES = 1024;

/** A line, or a part of a huge one. */
export interface Piece extends Span {
  line: number;
  /** A match that starts outside these bytes belongs to a neighbour. */
  own: Span;
  isCutBefore: boolean;
  isCutAfter: boolean;
}

export interface HugeLine {
  line: number;
  span: Span;
}

/** Found from the index alone: a huge line covers a run of strides that have no LF. */
export function findHugeLines(view: View, fromLine: number): HugeLine[] {
  const found: HugeLine[] = [];
  let line = 1;
  let emptyStrides = 0;
  for (const newlines of view.index) {
    line += newlines;
    emptyStrides = newlines === 0 ? emptyStrides + 1 : 0;
    if (emptyStrides === WHOLE_LINE_BYTES / INDEX_STRIDE_BYTES && line >= fromLine)
      found.push({ line, span: view.span(line) });
  }
  return found;
}

export function wholePiece(line: number, span: Span): Piece {
  return { ...span, line, own: span, isCutBefore: false, isCutAfter: false };
}

/** The pieces of huge lines in which the expression matches, in order. */
export async function matchingPieces(view: View, lines: HugeLine[], expression: string): Promise<Piece[]> {
  const pieces = lines.flatMap((line) => splitLine(view, line));
  const text = new SearchableText(view.source);
  const matching = new Set<Piece | undefined>();
  for (const before of [false, true]) {
    for (const after of [false, true]) {
      const alike = pieces.filter(
        ({ isCutBefore, isCutAfter }) => isCutBefore === before && isCutAfter === after,
      );
      if (alike.length === 0) continue;
      // A match may not touch a cut, or `^`, `$` and `\b` would take that for an edge.
      const inside = `${before ? '.' : ''}${expression}${after ? '.' : ''}`;
      const search = new Ripgrep(inside, LINE_NUMBER_ARGS, text.pieces(alike));
      for (const position of await search.numbers()) matching.add(alike[position - 1]);
    }
  }
  return pieces.filter((piece) => matching.has(piece));
}

function splitLine({ source }: View, { line, span }: HugeLine): Piece[] {
  const frame = lastFrame(source, span);
  if (frame.end - frame.start <= WHOLE_LINE_BYTES) return [wholePiece(line, frame)];
  const cut = (offset: number) =>
    offset >= frame.end ? frame.end : safeCut(source, Math.max(frame.start, offset), frame.start);
  const pieces: Piece[] = [];
  for (let at = frame.start; at < frame.end; at += PIECE_BYTES) {
    const own = { start: cut(at), end: cut(at + PIECE_BYTES) };
    const [start, end] = [cut(own.start - LEAD_IN_BYTES), cut(own.end + OVERLAP_BYTES)];
    pieces.push({ line, start, end, own, isCutBefore: start > frame.start, isCutAfter: end < frame.end });
  }
  return pieces;
}
