import type { NumberedLine } from '../failures/details.js';
import { numbered } from '../read/page.js';
import { remarkLine } from '../reply/parts.js';
import type { Room } from '../reply/room.js';
import { formatCount } from '../text/format.js';

/** The failures of one sort, or other lines that differ, under a heading. */
export interface Section {
  heading: string;
  count: number;
  /** How many of them are worth showing. */
  most: number;
  /** The row that names an item. */
  row(item: number): NumberedLine;
  /** The lines that explain it, for those that deserve more than a row. */
  details?(item: number): NumberedLine[];
}

export interface Listing {
  body: string[];
  /** For each section, the lines that are shown of each item. */
  shown: NumberedLine[][][];
}

/** No section takes more than this of what is left, so that the later ones and the details show too. */
const SECTION_SHARE = 0.6;

/** Names the failures first, then explains them, then names more if there is still room. */
export function listSections(sections: Section[], room: Room): Listing {
  const print = ({ line, text }: NumberedLine) => numbered(line, text);
  const listed = sections.filter((section) => section.most > 0 && room.take(`\n${headingLine(section, 0)}`));
  const shown = new Map(listed.map((section) => [section, [] as NumberedLine[][]]));
  const addRows = (section: Section, items: NumberedLine[][]) => {
    while (items.length < section.most) {
      const row = section.row(items.length);
      if (!room.take(print(row))) break;
      items.push([row]);
    }
  };
  for (const [section, items] of shown) room.lending(SECTION_SHARE, () => addRows(section, items));
  for (const [section, items] of shown) {
    for (const [item, lines] of items.entries())
      for (const line of section.details?.(item) ?? []) if (room.take(print(line))) lines.push(line);
  }
  for (const [section, items] of shown) addRows(section, items);
  const body = [...shown].flatMap(([section, items]) => [
    '',
    headingLine(section, items.length),
    ...items.flat().map(print),
  ]);
  return { body: body.slice(1), shown: sections.map((section) => shown.get(section) ?? []) };
}

function headingLine({ heading, count }: Section, shownCount: number): string {
  const rest = shownCount < count ? `, ${formatCount(count - shownCount)} not shown` : '';
  return remarkLine(`${heading}: ${formatCount(count)}${rest}`);
}
