import { pluralize } from '../../text/format.js';
import { type Fits, fullestFitting, type Outline, RANGES_HINT } from './outliner.js';

/** A definition or a heading. It reaches to the next one that is no deeper, unless `last` says otherwise. */
export interface Section {
  name: string;
  depth: number;
  first: number;
  last?: number;
}

const MIN_SECTIONS = 3;
export const MAX_SECTIONS = 20_000;
const MAX_ROWS = 2000;

/** Lists as many sections as fit: the outer ones first, and among those the longest. */
export function outlineSections(
  { kind, noun }: { kind: Outline['kind']; noun: string },
  sections: Section[],
  lineCount: number,
  fits: Fits,
): Outline | undefined {
  if (sections.length < MIN_SECTIONS) return undefined;
  const open: Section[] = [];
  for (const section of sections) {
    while ((open.at(-1)?.depth ?? -1) >= section.depth) (open.pop() as Section).last ??= section.first - 1;
    open.push(section);
  }
  const length = ({ first, last = lineCount }: Section) => last - first;
  const ranked = sections.toSorted((a, b) => a.depth - b.depth || length(b) - length(a));
  const render = (count: number): Outline => ({
    kind,
    title: `${pluralize(sections.length, noun)}${count < sections.length ? ` (the ${count} largest are listed)` : ''}. ${RANGES_HINT}`,
    rows: ranked
      .slice(0, count)
      .sort((a, b) => a.first - b.first)
      .map(({ first, last = lineCount, name }) => `${first}-${last}: ${name}`),
  });
  return fullestFitting(Math.min(MAX_ROWS, sections.length), render, fits);
}
