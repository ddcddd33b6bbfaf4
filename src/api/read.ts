import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { parseRange, type RangeOptions } from '../read/range.js';
import { rawChunks } from '../read/raw.js';
import { describeBinary, readPage } from '../read/read-page.js';
import { resolveSettings } from '../settings/settings.js';
import { openRef } from '../store/stored-output.js';
import { type StoredReply, storedReply } from './stored-reply.js';

export interface ReadOptions extends FrameOptions, RangeOptions {}

export interface ReadResult extends StoredReply {
  /** The number of the first of `lines`. */
  firstLine: number;
  /** Consecutive lines of the cleaned view. The first and the last may be parts of longer lines. */
  lines: string[];
  /** The bytes that the page covers; `endByte` is exclusive. */
  startByte: number;
  endByte: number;
}

/** One page of a stored output. With no ref, of the session's latest run. */
export async function read(ref?: string, options: ReadOptions = {}): Promise<ReadResult> {
  const settings = resolveSettings(options);
  const range = parseRange(options);
  const output = openRef(ref, settings);
  try {
    const frame = new OutputFrame(output, settings, options);
    const reply = storedReply(output, frame);
    const { page, text, next } =
      reply.binary && range.unit !== 'byte' ? describeBinary(output, frame) : readPage(output, range, frame);
    const { firstLine, lines, span } = page;
    const place = { firstLine, lines, startByte: span.start, endByte: span.end };
    return { ...reply, ...place, next, text };
  } finally {
    output.close();
  }
}

/** The exact bytes of a stored output, or of a range of it: not cleaned, not bounded and in no envelope. */
export async function* readRaw(ref?: string, options: ReadOptions = {}): AsyncGenerator<Buffer> {
  const settings = resolveSettings(options);
  const range = parseRange(options);
  yield* rawChunks(ref, range, settings);
}
