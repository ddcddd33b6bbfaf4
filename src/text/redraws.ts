import { readBytes } from './source.js';
import type { View } from './view.js';

const SAMPLE_BYTES = 4096;
const CSI_OPENER = 0x5b;

/** Why a log whose lines end in CR alone shows next to nothing: it looks like one line, redrawn. */
export function carriageReturnNote(view: View): string | undefined {
  if (view.lineCount > 1) return undefined;
  if (!/[^\r]\r+[^\r\n]/.test(readBytes(view.source, 0, SAMPLE_BYTES).toString('latin1'))) return undefined;
  return "The only line ends are carriage returns (CR), which read as one redrawn line. To see every frame, pipe it through `tr '\\r' '\\n'`.";
}

/** What the escape sequences in one line do to the cursor, in all. */
export class CursorMoves {
  hasMoved = false;
  /** Negative for a move down. */
  rowsUp = 0;
  erasedLines = 0;
  erasesBelow = false;

  /** Takes in the escape sequence from `start` to `end`. */
  note(bytes: Buffer, start: number, end: number): void {
    if (bytes[start + 1] !== CSI_OPENER) return;
    const command = String.fromCharCode(bytes[end - 1] as number);
    let amount = 0;
    for (let at = start + 2; at < end - 1 && amount < MAX_ROWS; at++)
      amount = amount * 10 + ((bytes[at] as number) & 15);
    if (command === 'A' || command === 'F') this.rowsUp += amount || 1;
    else if (command === 'B' || command === 'E') this.rowsUp -= amount || 1;
    else if (command === 'K') this.erasedLines++;
    else if (command === 'J' && amount === 0) this.erasesBelow = true;
    this.hasMoved = true;
  }

  reset(): void {
    this.hasMoved = this.erasesBelow = false;
    this.rowsUp = this.erasedLines = 0;
  }
}

/** No terminal is taller, and the cursor cannot leave the screen. */
const MAX_ROWS = 500;

/** Follows which line of the output stands in each row of a terminal, to tell which lines get overwritten. */
export class Screen {
  /** Line numbers. The lines after `lastWritten` moved no cursor, so they simply follow. */
  private rows: number[] = [];
  private row = 0;
  private lastWritten = 0;
  private readonly onOverwritten: (line: number) => void;

  constructor(onOverwritten: (line: number) => void) {
    this.onOverwritten = onOverwritten;
  }

  /** While it is, every line must be written, since it takes the place of another. */
  get isRedrawing(): boolean {
    return this.row < this.rows.length;
  }

  write(line: number, { rowsUp, erasedLines, erasesBelow }: CursorMoves, isBlank: boolean): void {
    if (rowsUp === 0 && !this.isRedrawing) return;
    for (let plain = Math.max(this.lastWritten + 1, line - MAX_ROWS); plain < line; plain++)
      this.rows[this.row++] = plain;
    this.lastWritten = line;
    const { rows } = this;
    this.row = Math.max(0, Math.min(rows.length, this.row - rowsUp));
    // Spinner libraries erase each row on their way up.
    if (erasesBelow || (rowsUp > 0 && erasedLines >= rowsUp))
      for (const erased of rows.splice(this.row)) this.onOverwritten(erased);
    const old = rows[this.row];
    if (old === undefined || !isBlank || erasedLines > 0) {
      if (old !== undefined) this.onOverwritten(old);
      rows[this.row] = line;
    }
    this.row++;
    if (this.row > MAX_ROWS * 2) this.row -= rows.splice(0, MAX_ROWS).length;
  }
}
