import { formatSize, noteLine } from '../../text/format.js';

/** A command that has said little is probably being watched, so its output is passed on after this moment. */
const FIRST_WORDS = { bytes: 4000, waitMs: 150 };
/** After that, output waits for a pause or for a few seconds, in the hope that the command ends first. */
const PAUSE_MS = 1000;
const LONGEST_WAIT_MS = 5000;

/**
 * Output on its way to Codex. What is still held when the command ends can give way to an excerpt, and what was
 * passed on before keeps a polled command live.
 */
export class HeldOutput {
  /** Passed on so far. */
  shownBytes = 0;
  private buffer = Buffer.allocUnsafe(FIRST_WORDS.bytes);
  private heldBytes = 0;
  private droppedBytes = 0;
  private heldSinceMs = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly print: (data: Buffer | string) => void;
  private readonly maxBytes: number;

  /** Of more than `maxBytes` at once, Codex would drop a part anyway. */
  constructor(print: HeldOutput['print'], maxBytes: number) {
    this.print = print;
    this.maxBytes = maxBytes;
  }

  /** A chunk is one read from a pipe, so it is no longer than `maxBytes`. */
  add(chunk: Buffer): void {
    if (this.heldBytes === 0) this.heldSinceMs = Date.now();
    if (this.heldBytes + chunk.length > this.buffer.length && this.buffer.length < this.maxBytes) {
      // With room to spare, so that a flood is seldom moved. Asking for that at the start would make V8 collect garbage.
      const first = this.buffer;
      this.buffer = Buffer.allocUnsafeSlow(this.maxBytes * 4);
      first.copy(this.buffer);
    }
    if (this.heldBytes + chunk.length > this.buffer.length) {
      this.buffer.copyWithin(0, this.heldBytes - this.maxBytes, this.heldBytes);
      this.droppedBytes += this.heldBytes - this.maxBytes;
      this.heldBytes = this.maxBytes;
    }
    this.heldBytes += chunk.copy(this.buffer, this.heldBytes);
    const waitedMs = Date.now() - this.heldSinceMs;
    const waitMs =
      this.shownBytes + this.heldBytes <= FIRST_WORDS.bytes
        ? FIRST_WORDS.waitMs - waitedMs
        : Math.min(PAUSE_MS, LONGEST_WAIT_MS - waitedMs);
    this.stopWaiting();
    if (waitMs <= 0) this.release();
    else this.timer = setTimeout(() => this.release(), waitMs);
  }

  release(): void {
    this.stopWaiting();
    if (this.droppedBytes > 0)
      this.print(
        `${noteLine(`${formatSize(this.droppedBytes)} came too fast to show. It is in the saved output.`)}\n`,
      );
    this.print(this.buffer.subarray(0, this.heldBytes));
    this.shownBytes += this.heldBytes;
    this.heldBytes = this.droppedBytes = 0;
  }

  stopWaiting(): void {
    clearTimeout(this.timer);
  }
}
