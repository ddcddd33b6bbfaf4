import type { Recorder } from '../../capture/recorder.js';
import { formatDuration, pluralize } from '../../text/format.js';
import { print, STDERR } from '../print.js';
import { latestLine } from './notices.js';

const FIRST_DRAW_MS = 700;
const REDRAW_MS = 200;

// The status stands on the line below the cursor, and nothing before the cursor is ever erased. So a password
// prompt that the child writes to /dev/tty, and the answer typed at it, stay whole.
const ERASE_BELOW = '\x1b[J';
const GO_BELOW = '\x1bD\x1bM\x1b7\x1bD\r';
const GO_BACK = '\x1b8';
/** Wide characters make a line's width uncertain, so the terminal is told not to wrap it. */
const unwrapped = (text: string) => `\x1b[?7l${text}\x1b[?7h`;

/** A live line on a terminal, with the time, the line count and the latest line. */
export class StatusLine {
  private readonly timer: NodeJS.Timeout;
  private isDrawn = false;

  constructor(recorder: Recorder, quotesOutput: boolean) {
    this.timer = setInterval(() => {
      const { elapsedMs, lines } = recorder.progress;
      if (elapsedMs < FIRST_DRAW_MS) return;
      const fields = [
        `spill ${formatDuration(elapsedMs)}`,
        pluralize(lines, 'line'),
        quotesOutput ? latestLine(recorder) : '',
      ];
      this.draw(fields.filter(Boolean).join(' · '));
    }, REDRAW_MS);
  }

  erase(): void {
    if (this.isDrawn) print(STDERR, ERASE_BELOW);
    this.isDrawn = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private draw(text: string): void {
    const characters = [...text];
    const width = (process.stderr.columns || 80) - 1;
    const fitted = characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : text;
    print(STDERR, ERASE_BELOW + GO_BELOW + unwrapped(fitted) + GO_BACK);
    this.isDrawn = true;
  }
}
