import type { OutputFrame } from '../read/output-frame.js';
import { formatCount, noteLine, pluralize } from '../text/format.js';
import { type Answer, describeCount } from './answer.js';
import { findHits } from './hits.js';
import { type Layout, layOutHits, SEPARATOR } from './layout.js';
import { nextPageLine, type Resumption, resumeCommand } from './next-page.js';
import type { SearchRequest } from './request.js';
import { formatRow, type Row } from './rows.js';
import type { Search } from './search.js';

/** A line number, a colon, some text and a newline. */
const LEAST_ROW_TOKENS = 4;
const GROUP_ADVICE_LINES = 100;

/** One page of the matching lines. */
export async function listMatches(
  search: Search,
  request: SearchRequest,
  frame: OutputFrame,
): Promise<Answer> {
  const { view } = frame;
  const wanted = Math.min(request.maxLines, Math.ceil(frame.budgetTokens / LEAST_ROW_TOKENS));
  const lines = await search.firstLines(Math.min(request.maxLines, wanted + 1));
  const count = lines.length > wanted ? await search.count(request.maxLines) : lines.length;
  const summary = `${describeCount(count, request)}.`;
  const hasContext = request.before + request.after > 0;
  if (count === 0) {
    frame.roomBetween(summary, []);
    return { count, matches: [], remaining: 0, next: null, text: frame.text(summary, [], []) };
  }

  const footer = (remaining: number, from: Resumption | undefined, cutContext: Layout['cutContext']) => [
    ...(cutContext ? [contextNote(cutContext, frame)] : []),
    ...(from ? [remainderNote(remaining, from, frame), nextPageLine(request, from, frame)] : []),
  ];
  const widest = { fromLine: view.lineCount + 1, skip: view.source.size, maxLines: request.maxLines };
  const widestContext = hasContext ? { first: view.lineCount, last: view.lineCount } : undefined;
  const room = frame.roomBetween(summary, footer(count + 1, widest, widestContext));
  const hits = await findHits(search, lines.slice(0, wanted), request.skip, Math.max(1, room.left.bytes));
  const {
    rows,
    finishedHits,
    skip = 0,
    cutContext,
  } = layOutHits({
    ...request,
    view,
    hits,
    lineAfter: lines[hits.length],
    room,
    onlyMatching: request.options.onlyMatching ?? false,
  });

  const remaining = count - finishedHits;
  const fromLine = lines[finishedHits];
  const from =
    fromLine === undefined ? undefined : { fromLine, skip, maxLines: request.maxLines - finishedHits };
  const body = rows.flatMap((row, index) => {
    const followsGap = hasContext && index > 0 && row.line > (rows[index - 1] as Row).line + 1;
    return [...(followsGap ? [frame.palette.frame(SEPARATOR)] : []), formatRow(row, frame.palette)];
  });
  return {
    count,
    matches: rows.map(({ parts: _parts, matchesBefore: _matchesBefore, ...row }) => row),
    remaining,
    next: from ? resumeCommand(request, from, frame) : null,
    text: frame.text(summary, body, footer(remaining, from, cutContext)),
  };
}

function remainderNote(remaining: number, { skip }: Resumption, frame: OutputFrame): string {
  if (!frame.isRoomy) return noteLine(`${formatCount(remaining)} more.`);
  const later = pluralize(skip > 0 ? remaining - 1 : remaining, 'more matching line');
  const advice = remaining >= GROUP_ADVICE_LINES ? '; --group folds them into patterns' : '';
  if (skip === 0) return noteLine(`${later}${advice}.`);
  return noteLine(`more matches in this line${remaining > 1 ? `, and ${later}${advice}` : ''}.`);
}

function contextNote({ first, last }: { first: number; last: number }, frame: OutputFrame): string {
  const command = frame.command({ command: 'read', options: { lines: `${first}-${last}` } });
  return noteLine(frame.isRoomy ? `the context was cut; \`${command}\` has all of it.` : 'context cut.');
}
