import type { Palette } from '../reply/palette.js';
import { isContinuationByte } from '../text/clean.js';
import type { Span } from '../text/long-line.js';
import { isPlain } from '../text/plain.js';
import { readBytes } from '../text/source.js';
import type { View } from '../text/view.js';
import type { Hit } from './hits.js';
import type { Piece } from './huge-lines.js';
import { fileOffset, type Match } from './locate.js';
import { SearchableText } from './searchable.js';

/** One printed line of a search. */
export interface MatchRow {
  line: number;
  text: string;
  /** Present on a line that is only shown for being near a match. */
  context?: true;
  /** Present on a window into a long line: where its first match starts in the file. */
  byteOffset?: number;
}

export interface Row extends MatchRow {
  /** `text` again, split so that every second part is a match. */
  parts?: string[];
  /** How many of the line's matches come before this row's. */
  matchesBefore: number;
}

export interface RowStyle {
  /** A longer line is shown as windows. */
  widthBytes: number;
  onlyMatching: boolean;
}

export function formatRow({ line, text, parts, context, byteOffset }: Row, palette: Palette): string {
  const painted = parts?.map((part, index) => (index % 2 ? palette.match(part) : part)).join('') ?? text;
  const place = byteOffset === undefined ? '' : `${palette.frame(`[byte ${byteOffset}]`)} `;
  return `${palette.lineNumber(String(line))}${context ? '-' : ':'}${place}${painted}`;
}

/** Turns lines and matches into rows. */
export class RowMaker {
  private readonly view: View;
  private readonly style: RowStyle;
  private readonly searchable: SearchableText;

  constructor(view: View, style: RowStyle) {
    this.view = view;
    this.style = style;
    this.searchable = new SearchableText(view.source);
  }

  context(line: number): Row {
    return { ...this.plainRow(line), context: true };
  }

  *hit({ line, matches, skipped }: Hit): Generator<Row> {
    if (matches.length === 0 && skipped === 0 && !this.style.onlyMatching) yield this.plainRow(line);
    let loaded: { piece: Piece; text: Buffer; isPlain: boolean } | undefined;
    for (let index = 0; index < matches.length; ) {
      const match = matches[index] as Match;
      const { piece } = match;
      if (loaded?.piece !== piece) loaded = this.load(piece);
      const { text } = loaded;
      const isWholeLine = text.length <= this.style.widthBytes && !piece.isCutBefore && !piece.isCutAfter;
      const span =
        isWholeLine && !this.style.onlyMatching ? { start: 0, end: text.length } : this.window(text, match);
      let end = index + 1;
      while (matches[end]?.piece === piece && (matches[end] as Match).end <= span.end) end++;
      const row = {
        line,
        matchesBefore: skipped + index,
        ...this.cutOut(text, span, matches.slice(index, end)),
      };
      if (isWholeLine || this.style.onlyMatching) yield row;
      else
        yield {
          ...row,
          byteOffset: loaded.isPlain
            ? piece.start + match.start
            : fileOffset(this.view.source, piece, match.start, this.searchable),
        };
      index = end;
    }
  }

  private load(piece: Piece) {
    const raw = readBytes(this.view.source, piece.start, piece.end);
    return isPlain(raw)
      ? { piece, text: raw, isPlain: true }
      : { piece, text: Buffer.from(this.searchable.piece(piece)), isPlain: false };
  }

  private plainRow(line: number): Row {
    return { line, text: this.view.text(line, this.style.widthBytes), matchesBefore: 0 };
  }

  private window(text: Buffer, { start, end }: Match): Span {
    const { widthBytes, onlyMatching } = this.style;
    const margin = onlyMatching ? 0 : Math.floor(widthBytes / 6);
    const characterStart = (offset: number) => {
      let at = Math.max(0, Math.min(text.length, offset));
      while (isContinuationByte(text[at])) at--;
      return at;
    };
    return {
      start: characterStart(start - margin),
      end: characterStart(Math.min(end + margin, start - margin + widthBytes)),
    };
  }

  private cutOut(text: Buffer, span: Span, matches: Match[]): Pick<Row, 'text' | 'parts'> {
    const { piece, end: firstMatchEnd } = matches[0] as Match;
    const cuts = [
      span.start,
      ...matches.flatMap(({ start, end }) => [start, Math.min(end, span.end)]),
      span.end,
    ];
    const parts = cuts.slice(1).map((end, index) => text.toString('utf8', cuts[index], end));
    const showsLine = !this.style.onlyMatching;
    if (showsLine && (span.start > 0 || piece.isCutBefore)) parts[0] = `…${parts[0]}`;
    if (showsLine ? span.end < text.length || piece.isCutAfter : span.end < firstMatchEnd)
      parts.push(`${parts.pop()}…`);
    const whole = parts.join('');
    const filtered = this.view.outgoing(whole);
    return filtered === whole ? { text: whole, parts } : { text: filtered };
  }
}
