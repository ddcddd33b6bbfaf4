import { excerptReply, type Recording, type Reply } from '../../capture/reply.js';
import { bestEffort, errorCode, errorMessage } from '../../errors.js';
import { randomCallId } from '../../ids.js';
import type { Settings } from '../../settings/settings.js';
import { DEFAULT_EXTENSION } from '../../store/layout.js';
import { findByPath } from '../../store/refs.js';
import { oneLine, shellQuote } from '../../text/format.js';
import type { SpillWriter, WriteRequest } from './spill-writer.js';

export interface WriterOptions {
  /** Saves the output in place of the store, with `session` as its run and `call` as its tool call. */
  writer?: SpillWriter;
  /** For `writer`. Default `txt`. */
  extension?: string;
}

const CALLERS_MISTAKES = ['INVALID_ID', 'OUTPUT_EXISTS'];

/** Hands a body to a host's writer, and excerpts it. */
export async function excerptThroughWriter(
  body: WriteRequest['body'],
  { view, record }: Recording,
  settings: Settings,
  { writer, extension = DEFAULT_EXTENSION }: WriterOptions & { writer: SpillWriter },
): Promise<Reply> {
  const { producerTrustClass, source, sensitivity, imperativePatternsPresent } = record;
  const call = settings.call ?? randomCallId();
  const request: WriteRequest = {
    runId: settings.session,
    toolCallId: call,
    extension,
    body,
    producerTrustClass,
    ...(source !== undefined && { producerSource: source }),
    ...(sensitivity !== undefined && { sensitivityTier: sensitivity }),
    ...(imperativePatternsPresent !== undefined && { imperativePatternsPresent }),
  };
  let path: string;
  try {
    ({ path } = await writer.write(request));
  } catch (error) {
    if (CALLERS_MISTAKES.includes(errorCode(error) ?? '')) throw error;
    const note = `The output could not be saved. ${oneLine(errorMessage(error))}`;
    return excerptReply({ view, record: { ...record, notes: [...(record.notes ?? []), note] } }, settings);
  }
  // `spill read` opens only a spill store, so any other writer's path gets no hint.
  const ref = bestEffort(() => findByPath(path)) ? shellQuote(path) : '';
  return excerptReply({ view, record, saved: { path, ref, call, program: settings.program } }, settings);
}
