import { SpillError } from '../errors.js';
import type { OutputFrame } from '../read/output-frame.js';
import { fitLine } from '../reply/fitted-line.js';
import { type Palette, PLAIN } from '../reply/palette.js';
import { formatCount, noteLine, oneLine, pluralize } from '../text/format.js';
import { type Answer, describeCount } from './answer.js';
import { type Grouping, groupMatches, MAX_GROUPS, type MatchGroup } from './groups.js';
import { nextPageLine, resumeCommand } from './next-page.js';
import type { SearchRequest } from './request.js';
import type { Search } from './search.js';

/** One page of the counted patterns. */
export async function listGroups(
  search: Search,
  request: SearchRequest,
  frame: OutputFrame,
): Promise<Answer> {
  const grouping = await groupMatches(search, request);
  const { groups } = grouping;
  if (request.skip > 0 && request.skip >= groups.length)
    throw new SpillError(
      'OUT_OF_RANGE',
      (spell) =>
        `${spell('skip')} ${request.skip} is past the end: the search has ${pluralize(groups.length, 'pattern')}. Skip fewer.`,
    );
  const summary = summarize(grouping, request);
  const footer = (remaining: number, skip: number) =>
    remaining === 0
      ? []
      : [
          noteLine(`${pluralize(remaining, 'more pattern')}.`),
          nextPageLine(request, { ...request, skip }, frame),
        ];
  const room = frame.roomBetween(summary, footer(groups.length, groups.length));

  const shown: MatchGroup[] = [];
  for (const found of groups.slice(request.skip)) {
    const group = { ...found, example: frame.outgoing(found.example) };
    const fits = room.take(formatGroup(group, PLAIN));
    if (!fits && shown.length > 0) break;
    shown.push(group);
    if (fits) continue;
    const { example } = group;
    fitLine(
      (maxBytes) =>
        formatGroup(Object.assign(group, { example: oneLine(example, Math.ceil(maxBytes / 4)) }), PLAIN),
      room.left,
    );
    break;
  }

  const skip = request.skip + shown.length;
  const remaining = groups.length - skip;
  const body = shown.map((group) => formatGroup(group, frame.palette));
  return {
    count: grouping.lines,
    matches: [],
    groups: shown,
    remaining,
    next: remaining > 0 ? resumeCommand(request, { ...request, skip }, frame) : null,
    text: frame.text(summary, body, footer(remaining, skip)),
  };
}

function summarize({ groups, lines, ungrouped }: Grouping, request: SearchRequest): string {
  if (lines === 0) return `${describeCount(0, request)}.`;
  const overflow =
    ungrouped > 0
      ? ` ${formatCount(ungrouped)} fit none of the first ${formatCount(MAX_GROUPS)} patterns.`
      : '';
  return `${describeCount(lines, request)} in ${pluralize(groups.length, 'pattern')}, each shown by its first.${overflow}`;
}

function formatGroup({ count, firstLine, lastLine, example }: MatchGroup, palette: Palette): string {
  const lines = firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine}-${lastLine}`;
  return `${palette.match(`${formatCount(count)}×`)} ${palette.lineNumber(lines)}: ${example}`;
}
