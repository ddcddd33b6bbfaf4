import { detached } from '../text/detached.js';
import { lineShape } from '../text/line-shape.js';
import { locateMatches } from './locate.js';
import { RareValues } from './rare-values.js';
import type { SearchRequest } from './request.js';
import { maxCountArgs, type Search } from './search.js';

/** Lines that differ only in their numbers, times and hashes, unless a number is a rare value. With `onlyMatching`, matches that are the same. */
export interface MatchGroup {
  count: number;
  firstLine: number;
  lastLine: number;
  /** The start of the first line. */
  example: string;
}

export interface Grouping {
  /** Commonest first. */
  groups: MatchGroup[];
  lines: number;
  /** Those that came after the limit on groups was reached, and fit none. */
  ungrouped: number;
}

export const MAX_GROUPS = 10_000;
const COMPARED_BYTES = 300;
const PREVIEW_SUFFIX = / \[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/;

export async function groupMatches(
  search: Search,
  { options, maxLines, expression }: SearchRequest,
): Promise<Grouping> {
  const groups = new Map<string, MatchGroup & { id: number }>();
  const rareValues = new RareValues();
  const totals = { lines: 0, ungrouped: 0 };
  let previousLine = 0;

  const add = (line: number, text: string) => {
    if (line !== previousLine) totals.lines++;
    previousLine = line;
    if (options.onlyMatching && !text) return;
    const example = text.length > COMPARED_BYTES / 4 ? text.replace(PREVIEW_SUFFIX, '…') : text;
    const key = options.onlyMatching ? example : lineShape(example);
    const group = groups.get(key);
    const id = group?.id ?? groups.size + 1;
    if (id <= MAX_GROUPS && !options.onlyMatching) rareValues.add(id, line, example);
    if (group) {
      group.count++;
      group.firstLine = Math.min(group.firstLine, line);
      group.lastLine = Math.max(group.lastLine, line);
    } else if (groups.size < MAX_GROUPS) {
      groups.set(detached(key), {
        id,
        count: 1,
        firstLine: line,
        lastLine: line,
        example: detached(example),
      });
    } else {
      totals.ungrouped++;
    }
  };

  const preview = [`--max-columns=${COMPARED_BYTES}`, '--max-columns-preview', ...maxCountArgs(maxLines)];
  await search.scan(options.onlyMatching ? [...preview, '--only-matching'] : preview, add);
  const hugeLines = (await search.selectedHugeLines()).slice(0, maxLines - totals.lines);
  if (options.onlyMatching) {
    const pieces = (await search.hugePieces()).filter(({ line }) => hugeLines.includes(line));
    for await (const matches of locateMatches(search.view.source, pieces, expression))
      for (const { piece, text } of matches) add(piece.line, text.slice(0, COMPARED_BYTES));
  } else {
    for (const line of hugeLines) add(line, search.view.text(line, COMPARED_BYTES));
  }
  return {
    ...totals,
    groups: [...groups.values()]
      .flatMap(({ id, ...group }) => rareValues.split(id, group))
      .sort((a, b) => b.count - a.count || a.firstLine - b.firstLine),
  };
}
