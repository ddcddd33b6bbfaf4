/** Consecutive lines of the cleaned view. */
export interface ShownLines {
  kind: 'lines';
  first: number;
  last: number;
  lines: string[];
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

export function partLines(part: Part): string[] {
  return part.kind === 'lines' ? part.lines : [gapMarker(part)];
}

export function countShownLines(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + (part.kind === 'lines' ? part.lines.length : 0), 0);
}
