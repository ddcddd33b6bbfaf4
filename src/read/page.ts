import { fitLine } from '../reply/fitted-line.js';
import type { Room } from '../reply/room.js';
import { cleanText } from '../text/clean.js';
import { lastFrame, type Span, safeCut, unitAt, WHOLE_LINE_BYTES } from '../text/long-line.js';
import { readBytes } from '../text/source.js';
import type { View } from '../text/view.js';

export interface PageRequest {
  view: View;
  span: Span;
  room: Room;
  maxLines?: number;
}

/** Consecutive lines. The first and the last may be parts of lines; `span` is the bytes that they cover. */
export interface Page {
  firstLine: number;
  lines: string[];
  span: Span;
}

export function numbered(line: number | string, text: string): string {
  return `${line}\t${text}`;
}

/** As much of the span as fits, from its start, and never nothing. */
export function pageFromStart(request: PageRequest): Page {
  const { view, room, maxLines = Number.POSITIVE_INFINITY } = request;
  const span = onCharacters(view, request.span);
  const firstLine = view.lineAt(span.start);
  const lines: string[] = [];
  let cursor = span.start;
  for (let line = firstLine; cursor < span.end && lines.length < maxLines; line++) {
    const end = Math.max(cursor, Math.min(view.span(line).end, span.end));
    const visible = visiblePart(view, { start: cursor, end });
    const text = wholeText(request, visible);
    if (text !== undefined && room.take(numbered(line, text))) {
      lines.push(text);
      cursor = Math.min(end + 1, span.end);
      continue;
    }
    // A line is split only if it has a page to itself and still does not fit.
    if (lines.length > 0) break;
    const piece = firstPiece(request, line, lastFrame(view.source, visible));
    lines.push(piece.text);
    cursor = piece.end < end ? piece.end : Math.min(end + 1, span.end);
    break;
  }
  return { firstLine, lines, span: { start: span.start, end: cursor } };
}

/** As many of the span's last lines as fit. One that no page could hold shows its two ends. */
export function pageFromEnd(request: PageRequest): Page {
  const { view, span, room } = request;
  const wantedLine = span.start < span.end ? view.lineAt(span.start) : view.lineCount + 1;
  const pageBytes = room.left.bytes;
  const lines: string[] = [];
  let line = view.lineCount;
  for (; line >= wantedLine; line--) {
    let text = wholeText(request, visiblePart(view, view.span(line)));
    if (text === undefined || !room.take(numbered(line, text))) {
      if (lines.length > 0 && text !== undefined && text.length <= pageBytes) break;
      const share = line > wantedLine ? 0.5 : 1;
      const allowance = { tokens: room.left.tokens * share, bytes: room.left.bytes * share };
      const fitted = fitLine((maxBytes) => numbered(line, view.text(line, maxBytes)), allowance);
      if (!room.take(fitted.text) && lines.length > 0) break;
      text = fitted.text.slice(numbered(line, '').length);
    }
    lines.push(text);
  }
  const start = lines.length > 0 ? view.span(line + 1).start : span.end;
  return { firstLine: line + 1, lines: lines.reverse(), span: { start, end: span.end } };
}

/** Widens a span so that it splits no character or escape sequence. */
function onCharacters({ source }: View, { start, end }: Span): Span {
  if (start >= end) return { start, end };
  return { start: safeCut(source, start, 0), end: unitAt(source, end - 1, 0).end };
}

function visiblePart({ source }: View, span: Span): Span {
  return span.end - span.start > WHOLE_LINE_BYTES ? lastFrame(source, span) : span;
}

function wholeText({ view }: PageRequest, { start, end }: Span): string | undefined {
  return end - start > WHOLE_LINE_BYTES
    ? undefined
    : view.outgoing(cleanText(readBytes(view.source, start, end)));
}

function firstPiece({ view, room }: PageRequest, line: number, span: Span): { text: string; end: number } {
  const { source } = view;
  const piece = { text: '', end: span.end };
  fitLine((maxBytes) => {
    const cut =
      span.start + maxBytes >= span.end ? span.end : safeCut(source, span.start + maxBytes, span.start);
    piece.end = cut > span.start ? cut : Math.min(span.end, unitAt(source, span.start, span.start).end);
    piece.text = view.outgoing(cleanText(readBytes(source, span.start, piece.end)));
    return numbered(line, piece.text);
  }, room.left);
  return piece;
}
