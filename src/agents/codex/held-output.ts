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
  private readonly chunks: Buffer[] = [];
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

  /** Keeps the buffer. */
  add(bytes: Buffer): void {
    if (this.chunks.length === 0) this.heldSinceMs = Date.now();
    this.chunks.push(bytes);
    this.heldBytes += bytes.length;
    while (this.heldBytes - (this.chunks[0]?.length ?? 0) > this.maxBytes) {
      const { length } = this.chunks.shift() as Buffer;
      this.heldBytes -= length;
      this.droppedBytes += length;
    }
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
    this.print(Buffer.concat(this.chunks.splice(0)));
    this.shownBytes += this.heldBytes;
    this.heldBytes = this.droppedBytes = 0;
  }

  stopWaiting(): void {
    clearTimeout(this.timer);
  }
}
