import type { StoredOutput } from '../store/stored-output.js';
import { formatSize } from '../text/format.js';
import type { OutputFrame } from './output-frame.js';
import { type Page, pageFromEnd, pageFromStart } from './page.js';
import { pageFooter, pageSummary, summarizePage, widestFooter } from './page-frame.js';
import { type Range, spanOf } from './range.js';

export interface Reading {
  page: Page;
  text: string;
  next: string | null;
}

export function readPage({ record }: StoredOutput, range: Range, frame: OutputFrame): Reading {
  const { view } = frame;
  const isRunning = record.state === 'running';
  const span = spanOf(range, view, isRunning);
  const { lineCount, source } = view;
  const widestSummary = pageSummary(lineCount - 1, lineCount, lineCount, {
    start: source.size,
    end: source.size,
  });
  const room = frame.roomBetween(widestSummary, widestFooter(view, range, frame));
  const request = { view, span, room, maxLines: range.limit };
  const page = range.unit === 'tail' ? pageFromEnd(request) : pageFromStart(request);
  const { footer, next } = pageFooter({ view, range, span, page, frame, isRunning });
  const body = frame.numbered(page.firstLine, page.lines);
  return { page, next, text: frame.text(summarizePage(view, page), body, footer) };
}

export function describeBinary({ view }: StoredOutput, frame: OutputFrame): Reading {
  const summary = `the output is binary, ~${formatSize(view.source.size)}, and is not shown. --raw gives its bytes.`;
  frame.roomBetween(summary, []);
  return {
    page: { firstLine: 1, lines: [], span: { start: 0, end: 0 } },
    next: null,
    text: frame.text(summary, [], []),
  };
}
