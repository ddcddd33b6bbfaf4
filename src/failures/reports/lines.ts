import { StringDecoder } from 'node:string_decoder';
import { Cleaner } from '../../text/clean.js';
import { detached } from '../../text/detached.js';
import { type Lanes, lanesOf } from '../../text/lanes.js';
import { type Span, showLine } from '../../text/long-line.js';
import { type ByteSource, LF, lineBlocks } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { mend } from './mend.js';

const PAGE_LINES = 32;
/** Few, so that pages die young, which costs the garbage collector nothing. */
const CACHED_PAGES = 8;
/** Several formats may go through the same lines, so an output of up to this size keeps all its pages. */
const MAX_KEPT_BYTES = 1024 * 1024;
const MAX_LINE_LENGTH = 2000;
const BUFFER_BYTES = PAGE_LINES * MAX_LINE_LENGTH;
/** Larger strings would go where the garbage collector seldom looks. */
const PIECES = { usualBytes: 32 * 1024, maxBytes: 32 * 1024 };
/** A piece of a string keeps all of it alive. Up to this size, that costs less than making copies. */
const MAX_SHARED_BYTES = 16 * 1024 * 1024;

/** An output's cleaned lines by number, decoded a page at a time and only when asked for. */
export class PagedLines {
  readonly lanes: Lanes;
  private readonly view: View;
  private readonly pages = new Map<number, string[]>();
  private readonly decoder = new LineDecoder();

  constructor(view: View) {
    this.view = view;
    this.lanes = lanesOf(view);
  }

  /** With its lane's prefix, if it has one. */
  text(line: number): string {
    const number = Math.floor((line - 1) / PAGE_LINES);
    let page = this.pages.get(number);
    if (!page) {
      if (this.pages.size >= CACHED_PAGES && this.view.source.size > MAX_KEPT_BYTES) this.pages.clear();
      page = this.readPage(number * PAGE_LINES + 1);
      this.pages.set(number, page);
    }
    const at = (line - 1) % PAGE_LINES;
    page[at] ??= readAlone(this.view.source, this.view.span(line));
    return page[at];
  }

  /** The whole of a line, however long, without its lane's prefix. */
  *pieces(line: number): Generator<string> {
    const { start, end } = this.view.span(line);
    const [cleaner, decoder] = [new Cleaner(), new StringDecoder()];
    for (const { bytes, offset } of lineBlocks(this.view.source, start, end, PIECES)) {
      const text = decoder.write(cleaner.clean(bytes));
      yield offset === start ? this.lanes.strip(text) : text;
    }
  }

  /** Empty if its lines are long. Those are read one by one. */
  private readPage(first: number): string[] {
    const { view } = this;
    const { start } = view.span(first);
    const { end } = view.span(Math.min(view.lineCount, first + PAGE_LINES - 1));
    if (end - start > BUFFER_BYTES) return [];
    const texts = this.decoder.read(view.source, { start, end });
    return view.source.size > MAX_SHARED_BYTES ? texts.map(detached) : texts;
  }
}

/** Turns raw lines into the text that formats see. It takes many at a time, since each call has its price. */
export class LineDecoder {
  private readonly cleaner = new Cleaner();
  private readonly buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);

  read(source: ByteSource, { start, end }: Span): string[] {
    return this.textsInBuffer(source.readInto(this.buffer.subarray(0, end - start), start));
  }

  /** Some lines of a block. A long one comes out empty. */
  decode(block: Buffer, spans: Span[]): string[] {
    const texts: string[] = [];
    for (let next = 0; next < spans.length; ) {
      let length = 0;
      for (; next < spans.length && length + MAX_LINE_LENGTH < BUFFER_BYTES; next++) {
        const { start, end } = spans[next] as Span;
        if (end - start <= MAX_LINE_LENGTH) length += block.copy(this.buffer, length, start, end);
        this.buffer[length++] = LF;
      }
      texts.push(...this.textsInBuffer(length - 1));
    }
    return texts;
  }

  private textsInBuffer(length: number): string[] {
    return mend(this.cleaner.clean(this.buffer.subarray(0, length)).toString())
      .split('\n')
      .map(shorten);
  }
}

/** The same for one line, which may be huge. */
export function readAlone(source: ByteSource, line: Span): string {
  return detached(shorten(mend(showLine(source, line, 2 * MAX_LINE_LENGTH).text)));
}

function shorten(text: string): string {
  return (text.length > MAX_LINE_LENGTH ? text.slice(0, MAX_LINE_LENGTH) : text).trimEnd();
}
