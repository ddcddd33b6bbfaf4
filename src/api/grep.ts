import { bestEffort, SpillError } from '../errors.js';
import type { Answer } from '../grep/answer.js';
import { answerSearch } from '../grep/answer-search.js';
import { parseRequest, type SearchOptions, type SearchRequest } from '../grep/request.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { pastTheEnd } from '../read/range.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import { findRef, isLatest } from '../store/refs.js';
import { openRef } from '../store/stored-output.js';
import { isBinary } from '../text/binary.js';
import { oneLine, shellQuote } from '../text/format.js';
import { type StoredReply, storedFields } from './stored-reply.js';

export interface GrepOptions extends FrameOptions, SearchOptions {
  /** Shows the matches even in binary output. */
  text?: boolean;
}

export interface GrepResult extends StoredReply, Answer {}

/** Searches a stored output's cleaned view. With no ref, the session's latest run. */
export async function grep(
  pattern: string | readonly string[],
  ref?: string,
  options: GrepOptions = {},
): Promise<GrepResult> {
  const settings = resolveSettings(options);
  const request = parseRequest(pattern, options);
  refuseSwapped(request, ref, settings);
  const output = openRef(ref, settings, 'grep');
  try {
    const { lineCount, source } = output.view;
    if (request.fromLine > Math.max(1, lineCount + Number(output.record.state === 'running')))
      throw pastTheEnd('line', request.fromLine, lineCount);
    const frame = new OutputFrame(output, settings, options);
    const binary = isBinary(source);
    const answer = await answerSearch(output, request, frame, binary && !options.text);
    return { ...storedFields(output), binary, notes: frame.notes, ...answer };
  } finally {
    output.close();
  }
}

function refuseSwapped({ patterns }: SearchRequest, ref: string | undefined, settings: Settings): void {
  const [pattern = ''] = patterns;
  if (isLatest(ref) || (ref !== '' && findRef(ref, settings))) return;
  if (!isLatest(pattern) && !bestEffort(() => findRef(pattern, settings))) return;
  const words = [ref, pattern].map((word) => shellQuote(oneLine(word)));
  throw new SpillError(
    'INVALID_OPTION',
    `the pattern comes first, then the ref. Try: ${settings.program} grep ${words.join(' ')}`,
  );
}
