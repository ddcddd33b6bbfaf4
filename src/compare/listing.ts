import { numbered } from '../read/page.js';
import type { Room } from '../reply/room.js';
import { formatCount } from '../text/format.js';
import type { View } from '../text/view.js';

export interface NumberedLine {
  line: number;
  text: string;
}

/** Some lines of one run under a heading: the failures of one sort, or other lines that differ. */
export interface Section {
  heading: string;
  view: View;
  /** Each item's line numbers, the most telling first. */
  items: number[][];
  /** How many items there are, if more than are given. */
  count?: number;
  /** How many lines of each item to try for in each round. */
  depths: [number, number, number];
}

export interface Listing {
  body: string[];
  /** For each section, the lines that are shown of each item. */
  shown: NumberedLine[][][];
}

const LINE_BYTES = 240;
const MAX_REFUSALS = 3;
/** In a round, no section takes more than this of what is left, so that the later ones show too. */
const SECTION_SHARE = 0.6;

/** Spends the room in rounds, so that every failure is named before any is shown at length. */
export function listSections(sections: Section[], room: Room): Listing {
  const affordable = sections.map(
    (section) => section.items.length > 0 && room.take(`\n${headingLine(section, 0)}`),
  );
  const shown = sections.map(({ items }) => items.map((): NumberedLine[] => []));
  for (const round of [0, 1, 2] as const) {
    sections.forEach(({ view, items, depths }, at) => {
      const isLast = !sections
        .slice(at + 1)
        .some((later) => later.items.length > 0 && later.depths[round] > 0);
      const floor = isLast ? 0 : room.left.tokens * (1 - SECTION_SHARE);
      let refusals = affordable[at] ? 0 : MAX_REFUSALS;
      for (let item = 0; item < items.length && refusals < MAX_REFUSALS && room.left.tokens > floor; item++) {
        const taken = shown[at]?.[item] as NumberedLine[];
        for (const line of (items[item] as number[]).slice(taken.length, depths[round])) {
          const text = view.text(line, LINE_BYTES);
          if (!room.take(numbered(String(line), text))) {
            refusals++;
            break;
          }
          taken.push({ line, text });
        }
      }
    });
  }
  for (const lines of shown.flat()) lines.sort((a, b) => a.line - b.line);
  const body = sections.flatMap((section, at) => {
    const items = (shown[at] as NumberedLine[][]).filter((lines) => lines.length > 0);
    const lines = items.flat().map(({ line, text }) => numbered(String(line), text));
    return affordable[at] ? ['', headingLine(section, items.length), ...lines] : [];
  });
  return { body: body.slice(1), shown };
}

function headingLine({ heading, items, count = items.length }: Section, shownCount: number): string {
  const rest = shownCount < count ? `, ${formatCount(count - shownCount)} not shown` : '';
  return `[${heading}: ${formatCount(count)}${rest}]`;
}
