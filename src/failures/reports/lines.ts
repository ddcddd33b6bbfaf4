import { StringDecoder } from 'node:string_decoder';
import { Cleaner } from '../../text/clean.js';
import { detached } from '../../text/each-line.js';
import { type Lanes, lanesOf } from '../../text/lanes.js';
import { type Span, showLine } from '../../text/long-line.js';
import { LF, lineBlocks } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { mend } from './mend.js';

const PAGE_LINES = 32;
/** Few, so that pages die young, which costs the garbage collector nothing. */
const CACHED_PAGES = 8;
const MAX_LINE_LENGTH = 2000;
/** Larger strings would go where the garbage collector seldom looks. */
const PIECES = { usualBytes: 32 * 1024, maxBytes: 32 * 1024 };
/** A piece of a string keeps all of it alive. Up to this size, that costs less than making copies. */
const MAX_SHARED_BYTES = 16 * 1024 * 1024;

/** An output's cleaned lines by number, decoded a page at a time and only when asked for. */
export class PagedLines {
  readonly lanes: Lanes;
  private readonly view: View;
  private readonly pages = new Map<number, string[]>();
  private readonly cleaner = new Cleaner();
  private readonly buffer = Buffer.allocUnsafeSlow(PAGE_LINES * MAX_LINE_LENGTH);

  constructor(view: View) {
    this.view = view;
    this.lanes = lanesOf(view);
  }

  /** With its lane's prefix, if it has one. */
  text(line: number): string {
    const number = Math.floor((line - 1) / PAGE_LINES);
    let page = this.pages.get(number);
    if (!page) {
      if (this.pages.size >= CACHED_PAGES) this.pages.clear();
      page = this.readPage(number * PAGE_LINES + 1);
      this.pages.set(number, page);
    }
    return page[(line - 1) % PAGE_LINES] ?? '';
  }

  /** The same for some lines of a block, which spares reading their pages. A long line comes out empty. */
  decode(block: Buffer, spans: Span[]): string[] {
    const texts: string[] = [];
    for (let next = 0; next < spans.length; ) {
      // They are cleaned many at a time, since each call has its price.
      let length = 0;
      for (; next < spans.length && length + MAX_LINE_LENGTH < this.buffer.length; next++) {
        const { start, end } = spans[next] as Span;
        if (end - start <= MAX_LINE_LENGTH) length += block.copy(this.buffer, length, start, end);
        this.buffer[length++] = LF;
      }
      for (const text of this.textsInBuffer(length - 1)) texts.push(text);
    }
    return texts;
  }

  /** The whole of a line, however long, without its lane's prefix. */
  *pieces(line: number): Generator<string> {
    const { start, end } = this.view.span(line);
    const decoder = new StringDecoder();
    for (const { bytes, offset } of lineBlocks(this.view.source, start, end, PIECES)) {
      const text = decoder.write(this.cleaner.clean(bytes));
      yield offset === start ? this.lanes.strip(text) : text;
    }
  }

  private readPage(first: number): string[] {
    const { view } = this;
    const last = Math.min(view.lineCount, first + PAGE_LINES - 1);
    const { start } = view.span(first);
    const { end } = view.span(last);
    if (end - start > this.buffer.length)
      return Array.from({ length: last - first + 1 }, (_, at) => this.readAlone(first + at));
    const length = view.source.readInto(this.buffer.subarray(0, end - start), start);
    const texts = this.textsInBuffer(length);
    return view.source.size > MAX_SHARED_BYTES ? texts.map(detached) : texts;
  }

  private textsInBuffer(length: number): string[] {
    return mend(this.cleaner.clean(this.buffer.subarray(0, length)).toString())
      .split('\n')
      .map(shorten);
  }

  private readAlone(line: number): string {
    const { text } = showLine(this.view.source, this.view.span(line), 2 * MAX_LINE_LENGTH);
    return detached(shorten(mend(text)));
  }
}

function shorten(text: string): string {
  return (text.length > MAX_LINE_LENGTH ? text.slice(0, MAX_LINE_LENGTH) : text).trimEnd();
}
