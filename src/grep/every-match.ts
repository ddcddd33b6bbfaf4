import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { asText, closingText, openingText } from '../read/streamed-frame.js';
import type { Hint, HintOptions } from '../reply/hints.js';
import { resolveSettings } from '../settings/settings.js';
import { openRef } from '../store/stored-output.js';
import { expectLongOutput } from '../text/long-output.js';
import { answerSearch } from './answer-search.js';
import { parseRequest, type SearchOptions } from './request.js';

/** A page's memory grows with its budget, and each page starts ripgrep again. */
const PAGE_TOKENS = 20_000;

/** Keeps a page's body and the way to the next page, and leaves out what would stand between pages. */
class BodyFrame extends OutputFrame {
  summary = '';
  nextPage: HintOptions | undefined;

  override command(hint: Hint): string {
    if (hint.command === 'grep') this.nextPage = hint.options;
    return super.command(hint);
  }

  override text(summary: string, body: string[]): string {
    this.summary = summary;
    return asText(body);
  }
}

/** All of grep's pages as one text, made only as fast as it is read. For a pager. */
export async function* everyMatch(
  patterns: string[],
  ref: string,
  options: FrameOptions & SearchOptions,
): AsyncGenerator<{ text: string }> {
  expectLongOutput();
  const settings = resolveSettings({ ...options, budget: PAGE_TOKENS });
  const output = openRef(ref, settings);
  try {
    const frame = new BodyFrame(output, settings, options);
    const answer = (place: object) =>
      answerSearch(output, parseRequest(patterns, { ...options, ...place }), frame, false);
    let page = await answer({});
    let linesLeft = page.remaining;
    yield { text: openingText(frame, output.record, frame.summary) + page.text };
    while (page.next) {
      const { offset, skip } = frame.nextPage ?? {};
      // More lines than a page holds, or every page would count all that are left.
      const limit = options.group ? {} : { maxCount: Math.min(linesLeft, PAGE_TOKENS) };
      page = await answer({ offset: offset || undefined, skip: skip || undefined, ...limit });
      linesLeft -= page.count - page.remaining;
      yield page;
    }
    yield { text: closingText(frame, output.record) };
  } finally {
    output.close();
  }
}
