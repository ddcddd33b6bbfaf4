import type { Recorder } from '../../../capture/recorder.js';
import type { Palette } from '../../../reply/palette.js';
import { cleanText } from '../../../text/clean.js';
import { formatDuration, pluralize } from '../../../text/format.js';
import { maskText } from '../../../trust/secrets/secrets.js';
import { isTerminal, print, STDERR } from '../../print.js';
import { isInForeground, LiveWindow } from './live-window.js';
import { looksLikeQuestion, TerminalReaders } from './prompts.js';

const TICK_MS = 100;
/** A quick command shows nothing but its result. */
const FIRST_DRAW_MS = 700;
const WINDOW_LINES = 5;
const TAIL_BYTES = 32 * 1024;
/** Looking for a reader means listing processes, so the looks thin out to this while the silence lasts. */
const RAREST_LOOK_MS = 2000;
const EARLIER_LINES = '[… earlier lines omitted …]';

/** What a person sees while a command runs: its latest lines, or when it asks something, all that led to that. */
export class WatchedRun {
  /** The start of the output that has been printed for good, before prompts. Undefined once a part was left out. */
  printed: { bytes: number; text: string } | undefined = { bytes: 0, text: '' };
  private readonly window = new LiveWindow();
  private readonly readers = new TerminalReaders();
  private readonly timer = setInterval(() => this.tick(), TICK_MS);
  private readonly recorder: Recorder;
  private readonly palette: Palette;
  private readonly quotesOutput: boolean;
  private printedBytes = 0;
  private heard = { bytes: 0, atMs: 0 };
  private nextLookMs = 0;
  private waitsOn: 'stdin' | 'tty' | undefined;

  /** `quotesOutput` is false for untrusted output, which is shown only in its envelope. */
  constructor(recorder: Recorder, palette: Palette, quotesOutput: boolean) {
    this.recorder = recorder;
    this.palette = palette;
    this.quotesOutput = quotesOutput;
  }

  stop(): void {
    clearInterval(this.timer);
    this.window.close();
  }

  /** Moves to a new line if a prompt was printed and the cursor is still beside it. */
  leavePrompt(): void {
    if (this.printedBytes > 0) this.window.startLine();
  }

  private tick(): void {
    const { bytes, lines, elapsedMs } = this.recorder.progress;
    if (bytes > this.heard.bytes) {
      this.heard = { bytes, atMs: elapsedMs };
      this.nextLookMs = 0;
      this.waitsOn = undefined;
    } else if (this.quotesOutput && elapsedMs >= this.nextLookMs) {
      this.nextLookMs = elapsedMs + Math.min(RAREST_LOOK_MS, (elapsedMs - this.heard.atMs) / 2);
      this.lookForPrompt();
    }
    if (this.waitsOn === 'stdin' || (elapsedMs < FIRST_DRAW_MS && !this.waitsOn)) return;
    // A prompt on /dev/tty has the cursor already, so what led to it can only stand below.
    const count = Math.min(this.window.maxRows - 1, this.waitsOn ? Infinity : WINDOW_LINES);
    const latest =
      this.quotesOutput && count > 0 ? this.unprinted().text.trimEnd().split('\n').slice(-count) : [];
    const status = `spill ${formatDuration(elapsedMs)} · ${pluralize(lines, 'line')}`;
    this.window.draw([status, ...latest], (row, at) => (at === 0 ? this.palette.frame(row) : row));
  }

  private lookForPrompt(): void {
    const { text, isCut } = this.unprinted();
    const lines = text.split('\n');
    const unfinished = lines.at(-1) ?? '';
    // An answered prompt cannot be told from one that still waits, so it counts until there is more output.
    if (this.waitsOn === 'stdin' && text === '') return;
    this.waitsOn =
      this.readers.find(this.heard.bytes) ??
      (isTerminal(0) && looksLikeQuestion(unfinished) ? 'stdin' : undefined);
    if (this.waitsOn === 'tty' && unfinished !== '') this.waitsOn = 'stdin';
    if (this.waitsOn === 'stdin' && text === '') this.waitsOn = undefined;
    if (this.waitsOn !== 'stdin' || !isInForeground()) return;

    const screenful = lines.slice(-this.window.maxRows);
    const isWhole = !isCut && screenful.length === lines.length;
    this.window.erase();
    if (!isWhole) this.leavePrompt();
    print(STDERR, (isWhole ? screenful : [this.palette.frame(EARLIER_LINES), ...screenful]).join('\n'));
    this.printedBytes = this.heard.bytes;
    this.printed =
      isWhole && this.printed ? { bytes: this.printedBytes, text: this.printed.text + text } : undefined;
  }

  /** The end of what has not been printed, cleaned and masked. */
  private unprinted(): { text: string; isCut: boolean } {
    const bytes = this.heard.bytes - this.printedBytes;
    const text = bytes > 0 ? maskText(cleanText(this.recorder.tail(Math.min(bytes, TAIL_BYTES)))) : '';
    const isCut = bytes > TAIL_BYTES;
    return { text: isCut ? text.slice(text.indexOf('\n') + 1) : text, isCut };
  }
}
