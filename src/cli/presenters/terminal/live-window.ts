import { processStat } from '../../../store/owner.js';
import { print, STDERR } from '../../print.js';

// The window stands below the cursor, and nothing before the cursor is ever erased. So a password prompt that the
// command writes to /dev/tty, and the answer typed at it, stay whole.
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
const ERASE_TO_LINE_END = '\x1b[K';
const ERASE_BELOW = '\x1b[J';
const NEXT_ROW = '\x1b[B\r';
/** Scrolls, if it must, until there are this many rows below the cursor. The column stays. */
const roomBelow = (rows: number) => `${'\x1bD'.repeat(rows)}\x1b[${rows}A`;
/** Wide characters make a line's width uncertain, so the terminal is told not to wrap it. */
const unwrapped = (text: string) => `\x1b[?7l${text}\x1b[?7h`;

/** Rows of text on a terminal that are drawn in place and erased, so that none of them reaches the scrollback. */
export class LiveWindow {
  private drawn: string | undefined;

  constructor() {
    if (process.platform !== 'win32') process.on('SIGTSTP', this.suspend);
  }

  /** The most rows that fit below the cursor's. */
  get maxRows(): number {
    return (process.stderr.rows || 24) - 1;
  }

  /** `paint` is applied after a row has been cut to the screen's width. */
  draw(rows: string[], paint: (row: string, at: number) => string): void {
    const width = (process.stderr.columns || 80) - 1;
    const shown = rows.slice(0, this.maxRows).map((row, at) => paint(cutTo(width, row), at));
    const text = shown.join(NEXT_ROW);
    if (text === this.drawn || shown.length === 0 || !isInForeground()) return;
    this.replace(shown.length, unwrapped(text));
    this.drawn = text;
  }

  erase(): void {
    if (this.drawn !== undefined) this.replace(1, '');
    this.drawn = undefined;
  }

  /** Nobody knows the cursor's column, but a full row of spaces wraps only if it starts past the first. */
  startLine(): void {
    print(STDERR, `${' '.repeat(process.stderr.columns || 80)}\r${ERASE_TO_LINE_END}`);
  }

  close(): void {
    process.off('SIGTSTP', this.suspend);
    this.erase();
  }

  // Erasing starts a row down, because tmux copies the screen to its history when it is erased from the top corner.
  private replace(rows: number, text: string): void {
    const inPlace = SAVE_CURSOR + NEXT_ROW + ERASE_BELOW + text + RESTORE_CURSOR;
    print(STDERR, ERASE_TO_LINE_END + roomBelow(rows) + inPlace);
  }

  /** After Ctrl-Z the shell writes where the window is. */
  private readonly suspend = (): void => {
    this.close();
    process.kill(process.pid, 'SIGTSTP');
    process.on('SIGTSTP', this.suspend);
  };
}

/** After `&` or `bg` the screen is the shell's. Only Linux says. */
export function isInForeground(): boolean {
  const stat = processStat(process.pid);
  return !stat || stat.foregroundGroup <= 0 || stat.foregroundGroup === stat.group;
}

function cutTo(width: number, row: string): string {
  const characters = [...row.slice(0, width * 2 + 2).replaceAll('\t', '  ')];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}
