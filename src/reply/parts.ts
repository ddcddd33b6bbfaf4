import type { Span } from '../text/long-line.js';
import type { ReplyLine } from './frame.js';

interface Stretch {
  first: number;
  last: number;
  /** What spill says in brackets: above `line` if that is shown, else below the gap's marker. Line 0 is the very top. */
  remarks?: { line: number; text: string }[];
}

/** Consecutive lines of the cleaned view. */
export interface ShownLines extends Stretch {
  kind: 'lines';
  lines: string[];
  /** The bytes that markers inside long lines stand for. `end` is exclusive. */
  cuts?: (Span & { line: number })[];
}

export interface Gap extends Stretch {
  kind: 'gap';
  /** What spill knows of the omitted lines, such as a count of repeats. */
  note?: string;
}

/** In order, the parts of an excerpt cover every line exactly once. */
export type Part = ShownLines | Gap;

export function gapMarker({ first, last, note }: Omit<Gap, 'kind'>): string {
  return `[… lines ${first}-${last} omitted${note ? `; ${note}` : ''} …]`;
}

export function remarkLine(text: string): string {
  return `[${text}]`;
}

export function partLines(part: Part): ReplyLine[] {
  const remarksWhere = (belongs: (line: number) => boolean): ReplyLine[] =>
    (part.remarks ?? []).flatMap(({ line, text }) =>
      belongs(line) ? { role: 'marker', text: remarkLine(text) } : [],
    );
  if (part.kind === 'gap') {
    const marker: ReplyLine = { role: 'marker', text: gapMarker(part) };
    return [...remarksWhere((line) => line === 0), marker, ...remarksWhere((line) => line > 0)];
  }
  const lines = part.lines.flatMap((text, at): ReplyLine[] => {
    const line = part.first + at;
    const omittedBytes = part.cuts?.filter((cut) => cut.line === line);
    return [
      ...remarksWhere((above) => Math.max(above, part.first) === line),
      { role: 'output', text, line, omittedBytes },
    ];
  });
  return [...lines, ...remarksWhere((above) => above > part.last)];
}

export function countShownLines(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + (part.kind === 'lines' ? part.lines.length : 0), 0);
}
