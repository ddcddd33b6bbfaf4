/** A runner acts on whole lines, so a longer one is split rather than held without bound. */
const MAX_HELD_BYTES = 1024 * 1024;

/** Regroups chunks so that each piece ends a line. Text is Latin-1, which keeps every byte as it is. */
export class WholeLines {
  private held = '';
  private readonly onLines: (text: string) => void;

  constructor(onLines: (text: string) => void) {
    this.onLines = onLines;
  }

  push(chunk: Buffer): void {
    const text = chunk.toString('latin1');
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (end > 0) this.onLines(this.held + text.slice(0, end));
    this.held = (end > 0 ? '' : this.held) + text.slice(end);
    if (this.held.length > MAX_HELD_BYTES) this.flush();
  }

  flush(): void {
    if (this.held) this.onLines(`${this.held}\n`);
    this.held = '';
  }
}

export function latin1Bytes(text: string): Buffer {
  return Buffer.from(text, 'latin1');
}
