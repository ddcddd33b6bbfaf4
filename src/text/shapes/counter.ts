import type { EarlyReader } from '../head-start.js';
import { Screen } from '../redraws.js';
import { BLOCK_BYTES, LF, unmasked } from '../source.js';
import type { View } from '../view.js';
import { afterMerges } from './shape.js';
import { ShapeTable } from './table.js';
import { MAX_SHAPED_BYTES, Words } from './words.js';

/** Every line is read up to this size. */
export const MAX_COUNTED_BYTES = 64 * 1024 * 1024;
/** Later lines are counted, but which has which shape is not kept. */
const MAX_REMEMBERED_LINES = 4 * 1024 * 1024;
export const OVERWRITTEN = 0xffff;

/** Counts the shapes of an output as it arrives. How it is cut into chunks makes no difference. */
export class ShapeCounter implements EarlyReader {
  readonly table = new ShapeTable();
  /** By line: its shape's id, `OVERWRITTEN`, or 0 if it is blank or unknown. */
  ids = new Uint16Array(4096);
  bytes = 0;
  lines = 0;
  private readonly words = new Words();
  private readonly screen = new Screen((line) => this.forget(line));
  /** The start of a line whose end has not come yet. */
  private readonly held = Buffer.alloc(MAX_SHAPED_BYTES + 1);
  private heldBytes = 0;
  private readonly block = Buffer.allocUnsafeSlow(BLOCK_BYTES);

  push(whole: Buffer): void {
    const chunk = whole.subarray(0, MAX_COUNTED_BYTES - this.bytes);
    this.bytes += chunk.length;
    const end = chunk.lastIndexOf(LF) + 1;
    let start = 0;
    if (this.heldBytes > 0 && end > 0) {
      start = chunk.indexOf(LF) + 1;
      this.hold(chunk, 0, start - 1);
      this.endLine();
    }
    while (start < end) start = this.readLine(chunk, start);
    this.hold(chunk, end, chunk.length);
  }

  advance({ source }: Pick<View, 'source'>): boolean {
    const count = this.bytes < MAX_COUNTED_BYTES ? unmasked(source).readInto(this.block, this.bytes) : 0;
    this.push(this.block.subarray(0, count));
    return count > 0;
  }

  /** Counts the line that is being held, if there is one. */
  endLine(): void {
    if (this.heldBytes === 0) return;
    this.held[this.heldBytes] = LF;
    this.words.cursor.reset();
    this.words.read(this.held.subarray(0, this.heldBytes + 1), 0);
    this.heldBytes = 0;
    this.count();
  }

  private readLine(chunk: Buffer, start: number): number {
    const end = this.words.read(chunk, start);
    if (end - start <= MAX_SHAPED_BYTES) this.count();
    else {
      // Cut exactly as it would be if it had come in pieces.
      this.hold(chunk, start, end);
      this.endLine();
    }
    return end + 1;
  }

  private hold(chunk: Buffer, start: number, end: number): void {
    const kept = Math.min(end - start, MAX_SHAPED_BYTES - this.heldBytes);
    this.heldBytes += chunk.copy(this.held, this.heldBytes, start, start + kept);
  }

  private count(): void {
    const { words } = this;
    const line = ++this.lines;
    if (line === this.ids.length && line < MAX_REMEMBERED_LINES) {
      const ids = new Uint16Array(line * 4);
      ids.set(this.ids);
      this.ids = ids;
    }
    const id = words.layout === 0 ? 0 : this.table.add(words, line);
    if (line < this.ids.length) this.ids[line] = id;
    if (words.cursor.hasMoved || this.screen.isRedrawing) {
      this.screen.write(line, words.cursor, words.layout === 0);
      words.cursor.reset();
    }
  }

  private forget(line: number): void {
    if (line >= this.ids.length) return;
    const shape = this.table.shapes[this.ids[line] as number];
    if (shape) afterMerges(shape).count--;
    this.ids[line] = OVERWRITTEN;
  }
}
