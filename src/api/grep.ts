import type { Answer } from '../grep/answer.js';
import { answerSearch } from '../grep/answer-search.js';
import { parseRequest, type SearchOptions } from '../grep/request.js';
import { refuseSwapped } from '../grep/swapped-arguments.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { pastTheEnd } from '../read/range.js';
import { resolveSettings } from '../settings/settings.js';
import { openRef } from '../store/stored-output.js';
import { type StoredReply, storedReply } from './stored-reply.js';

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
    const { lineCount } = output.view;
    if (request.fromLine > Math.max(1, lineCount + Number(output.record.state === 'running')))
      throw pastTheEnd('line', request.fromLine, lineCount);
    const frame = new OutputFrame(output, settings, options);
    const reply = storedReply(output, frame);
    const answer = await answerSearch(output, request, frame, reply.binary && !options.text);
    return { ...reply, ...answer, notes: frame.notes };
  } finally {
    output.close();
  }
}
