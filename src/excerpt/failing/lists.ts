import { addCost, type Cost, isWithin, lineCost } from '../../reply/cost.js';
import { remarkLine } from '../../reply/parts.js';
import { formatCount } from '../../text/format.js';
import type { Selection } from '../selection.js';

/** Short enough to read, and to pay for one at a time. */
const ROW_LENGTH = 300;
/** Kept back for the end of a list that is cut. */
const ENDING = lineCost(remarkLine('and 100,000 more'));

export interface List {
  /** The line above which it stands. */
  line: number;
  opening: string;
  items: readonly string[];
  separator: string;
  /** How many items there are, if not all are given. */
  total?: number;
}

/** Adds a list as remarks, as far as `limit` allows, and says how many items are left out. */
export function addList(selection: Selection, list: List, limit: Cost): void {
  const { line, opening, items, separator, total = items.length } = list;
  const rows: string[] = [];
  let spent = addCost(selection.spent, lineCost(remarkLine(opening)));
  let count = 0;
  for (const item of items) {
    // A line's cost stands in for the separator's.
    const startsRow = (rows.at(-1)?.length ?? ROW_LENGTH) + item.length >= ROW_LENGTH;
    spent = addCost(spent, lineCost(startsRow ? remarkLine(item) : ` ${item}`));
    if (!isWithin(count + 1 < total ? addCost(spent, ENDING) : spent, limit)) break;
    rows.push(startsRow ? item : `${rows.pop()}${separator}${item}`);
    count++;
  }
  if (count === 0) return;
  rows[0] = `${opening}${rows[0]}`;
  if (count < total) rows.push(`${rows.pop()}${separator}and ${formatCount(total - count)} more`);
  rows.every((row) => selection.addRemark(line, row, limit));
}

/** About what `addList` would spend on a whole list. */
export function listCost({ opening, items, separator }: List): Cost {
  return lineCost(items.length > 0 ? remarkLine(opening + items.join(separator)) : '');
}
