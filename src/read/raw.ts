import type { Settings } from '../settings/settings.js';
import { resolveRef } from '../store/refs.js';
import { openBody, openRef } from '../store/stored-output.js';
import type { Span } from '../text/long-line.js';
import { type ByteSource, readBytes, unmasked } from '../text/source.js';
import { byteSpan, type Range, spanOf } from './range.js';

const RAW_CHUNK_BYTES = 256 * 1024;

/** A range's exact bytes. Only a range of lines needs the output's index. */
export function* rawChunks(ref: string | undefined, range: Range, settings: Settings): Generator<Buffer> {
  const isWhole = range.unit === 'line' && range.first === 1 && range.last === Number.POSITIVE_INFINITY;
  if (range.limit === undefined && (isWhole || range.unit === 'byte')) {
    const body = openBody(resolveRef(ref, settings), settings);
    const { size } = body.source;
    return yield* chunksOf(
      body.source,
      () => (range.unit === 'byte' ? byteSpan(range, size) : { start: 0, end: size }),
      body.close,
    );
  }
  const { view, close } = openRef(ref, settings);
  const limitedSpan = () => {
    const { start, end } = spanOf(range, view);
    const lineAfter = view.lineAt(start) + (range.limit ?? view.lineCount);
    return { start, end: lineAfter > view.lineCount ? end : Math.min(end, view.span(lineAfter).start) };
  };
  yield* chunksOf(view.source, limitedSpan, close);
}

function* chunksOf(source: ByteSource, findSpan: () => Span, close: () => void): Generator<Buffer> {
  try {
    const { start, end } = findSpan();
    for (let at = start; at < end; at += RAW_CHUNK_BYTES)
      yield readBytes(unmasked(source), at, Math.min(end, at + RAW_CHUNK_BYTES));
  } finally {
    close();
  }
}
