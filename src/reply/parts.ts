import type { Span } from '../text/long-line.js';
import type { ReplyLine } from './frame.js';

/** Consecutive lines of the cleaned view. */
export interface ShownLines {
  kind: 'lines';
  first: number;
  last: number;
  lines: string[];
  /** The bytes that markers inside long lines stand for. `end` is exclusive. */
  cuts?: (Span & { line: number })[];
}

export interface Gap {
  kind: 'gap';
  first: number;
  last: number;
  /** What spill knows of the omitted lines, such as a count of repeats. */
  note?: string;
}

/** In order, the parts of an excerpt cover every line exactly once. */
export type Part = ShownLines | Gap;

export function gapMarker({ first, last, note }: Omit<Gap, 'kind'>): string {
  return `[… lines ${first}-${last} omitted${note ? `; ${note}` : ''} …]`;
}

export function partLines(part: Part): ReplyLine[] {
  if (part.kind === 'gap') return [{ role: 'marker', text: gapMarker(part) }];
  return part.lines.map((text, at) => {
    const line = part.first + at;
    return { role: 'output', text, line, omittedBytes: part.cuts?.filter((cut) => cut.line === line) };
  });
}

export function countShownLines(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + (part.kind === 'lines' ? part.lines.length : 0), 0);
}
