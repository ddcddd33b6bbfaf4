import { Cleaner } from './clean.js';
import type { EarlyReader } from './head-start.js';
import { BLOCK_BYTES, type ByteSource, lineBlocks, wholeLinesAt } from './source.js';
import type { View } from './view.js';

/** Small blocks make strings that die young. */
const BLOCK_SIZES = { usualBytes: 48 * 1024, maxBytes: BLOCK_BYTES };

type Visit = (text: string, line: number) => boolean;

/** Visits the cleaned lines in order, and stops with false when `visit` does. A huge line comes as its start. */
export function everyLine(view: View, visit: Visit): boolean {
  return new LineFeed(visit).readRest(view.source);
}

/** The same, for an output that may still be growing. */
export class LineFeed implements EarlyReader {
  bytes = 0;
  private line = 0;
  private isMidLine = false;
  private readonly cleaner = new Cleaner();
  private readonly visit: Visit;

  constructor(visit: Visit) {
    this.visit = visit;
  }

  advance({ source }: View): boolean {
    const block = wholeLinesAt(source, this.bytes, BLOCK_SIZES.usualBytes);
    return block !== undefined && this.read(block);
  }

  readRest(source: ByteSource): boolean {
    for (const { bytes } of lineBlocks(source, this.bytes, source.size, BLOCK_SIZES))
      if (!this.read(bytes)) return false;
    return true;
  }

  private read(block: Buffer): boolean {
    const texts = this.cleaner.clean(block).toString().split('\n');
    const endsLine = texts.length > 1 && texts.at(-1) === '';
    if (endsLine) texts.pop();
    for (let at = this.isMidLine ? 1 : 0; at < texts.length; at++)
      if (!this.visit(texts[at] as string, ++this.line)) return false;
    this.isMidLine = !endsLine;
    this.bytes += block.length;
    return true;
  }
}
