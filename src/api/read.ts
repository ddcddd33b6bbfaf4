import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { numbered, type Page, pageFromEnd, pageFromStart } from '../read/page.js';
import { pageFooter, pageSummary, summarizePage, widestFooter } from '../read/page-frame.js';
import { byteSpan, parseRange, type Range, type RangeOptions, spanOf } from '../read/range.js';
import { resolveSettings } from '../settings/settings.js';
import { resolveRef } from '../store/refs.js';
import { openBody, openRef, type StoredOutput } from '../store/stored-output.js';
import { isBinary } from '../text/binary.js';
import { formatSize } from '../text/format.js';
import type { Span } from '../text/long-line.js';
import { type ByteSource, readBytes, unmasked } from '../text/source.js';
import { type StoredReply, storedFields } from './stored-reply.js';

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

const RAW_CHUNK_BYTES = 256 * 1024;

/** One page of a stored output. With no ref, of the session's latest run. */
export async function read(ref?: string, options: ReadOptions = {}): Promise<ReadResult> {
  const settings = resolveSettings(options);
  const range = parseRange(options);
  const output = openRef(ref, settings);
  try {
    const frame = new OutputFrame(output, settings, options);
    const binary = isBinary(output.view.source);
    const { page, text, next } =
      binary && range.unit !== 'byte' ? describeBinary(output, frame) : readPage(output, range, frame);
    const { firstLine, lines, span } = page;
    const place = { firstLine, lines, startByte: span.start, endByte: span.end };
    return { ...storedFields(output), binary, notes: frame.notes, ...place, next, text };
  } finally {
    output.close();
  }
}

/** The exact bytes of a stored output, or of a range of it: not cleaned, not bounded and in no envelope. */
export async function* readRaw(ref?: string, options: ReadOptions = {}): AsyncGenerator<Buffer> {
  const settings = resolveSettings(options);
  const range = parseRange(options);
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

type Reading = { page: Page } & Pick<ReadResult, 'text' | 'next'>;

function readPage({ record }: StoredOutput, range: Range, frame: OutputFrame): Reading {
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
  const body = page.lines.map((text, index) =>
    numbered(frame.palette.lineNumber(String(page.firstLine + index)), text),
  );
  return { page, next, text: frame.text(summarizePage(view, page), body, footer) };
}

function describeBinary({ view }: StoredOutput, frame: OutputFrame): Reading {
  const summary = `the output is binary, ~${formatSize(view.source.size)}, and is not shown. --raw gives its bytes.`;
  frame.roomBetween(summary, []);
  return {
    page: { firstLine: 1, lines: [], span: { start: 0, end: 0 } },
    next: null,
    text: frame.text(summary, [], []),
  };
}
