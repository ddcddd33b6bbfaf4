import { bestEffort } from '../../errors.js';
import { beginOnJobs } from '../../failures/ci/jobs.js';
import { beginOnReports } from '../../failures/reports.js';
import { SecondThread } from '../../second-thread.js';
import type { Settings } from '../../settings/settings.js';
import type { Begun, EarlyReader } from '../../text/head-start.js';
import { MAX_COUNTED_BYTES, ShapeCounter } from '../../text/shapes/counter.js';
import { Shapes, type shapesOfFile } from '../../text/shapes/shapes.js';
import type { View } from '../../text/view.js';
import { InstructionScan } from '../../trust/scan.js';
import { rehearse } from './rehearsal.js';

// Short turns with pauses between, so that a command is never kept waiting on its pipe for long.
const PAUSE_MS = 10;
const TURN_MS = 5;
/** With more than this in one pause, capturing takes all the time there is, and what is read now may prove needless. */
const FLOOD_BYTES = 1024 * 1024;
/** What a runner or a tool says first decides how the rest is read. */
const OPENING_BYTES = 16 * 1024;
/** A command that has run for this long is likely to leave time for a rehearsal. */
const REHEARSE_AFTER_MS = 300;
/** A flood that has come this far is likely to last while a second thread starts. */
const HUGE_FLOOD_BYTES = 2 * MAX_COUNTED_BYTES;
/** Several times what that thread needs. */
const THREAD_PATIENCE_MS = 1000;

/** Reads a growing output while its command runs, so that little is left to do when it ends. No reply depends on it. */
export class ReadAhead {
  private readers: EarlyReader[] = [];
  private shapesThread: SecondThread<Shapes> | undefined;
  private hasSoughtThread = false;
  private readonly settings: Settings;
  private readonly savedSoFar: () => View | undefined;
  private readonly rehearseAtMs = Date.now() + REHEARSE_AFTER_MS;
  private sizeAtLastTurn = 0;
  private nextTurn: NodeJS.Timeout | undefined;

  /** `savedSoFar` gives nothing once the file is lost or has reached its cap. */
  constructor(settings: Settings, savedSoFar: () => View | undefined) {
    this.settings = settings;
    this.savedSoFar = savedSoFar;
  }

  /** For when more has been saved. */
  continueSoon(): void {
    this.nextTurn ??= setTimeout(() => {
      this.nextTurn = undefined;
      // What cannot be read now is read again at the end, where a failure can be reported.
      if (bestEffort(() => this.takeTurn())) this.continueSoon();
    }, PAUSE_MS);
  }

  stop(): void {
    clearTimeout(this.nextTurn);
  }

  /** All that has been read, for a reply to take over. */
  finish(): Begun[] {
    const shapes = this.shapesThread?.resultWithin(THREAD_PATIENCE_MS);
    this.shapesThread = undefined;
    return shapes ? [Object.setPrototypeOf(shapes, Shapes.prototype), ...this.readers] : this.readers;
  }

  /** True if there is more to do. */
  private takeTurn(): boolean {
    const view = this.savedSoFar();
    if (!view) return false;
    const { size } = view.source;
    const isFlood = size - this.sizeAtLastTurn > FLOOD_BYTES;
    this.sizeAtLastTurn = size;
    if (isFlood && size > HUGE_FLOOD_BYTES && !this.hasSoughtThread) this.countShapesElsewhere(view);
    if (isFlood || this.shapesThread) return isFlood;
    if (this.readers.length === 0 && size >= OPENING_BYTES) this.begin(view);
    for (const deadline = Date.now() + TURN_MS; this.readers.some((reader) => reader.advance(view)); )
      if (Date.now() >= deadline) return true;
    if (Date.now() < this.rehearseAtMs) return true;
    rehearse(view, this.settings);
    return false;
  }

  private countShapesElsewhere({ source: { file } }: View): void {
    this.hasSoughtThread = true;
    const isCounted = this.readers.some(
      (reader) => reader instanceof ShapeCounter && reader.bytes === MAX_COUNTED_BYTES,
    );
    if (file && !isCounted && this.settings.headPercent === undefined)
      this.shapesThread = SecondThread.start<typeof shapesOfFile>('count shapes', file);
  }

  private begin(view: View): void {
    const { provenance, scanBudgetMs, headPercent } = this.settings;
    this.readers = [new InstructionScan(provenance, scanBudgetMs), beginOnJobs(view) ?? beginOnReports(view)];
    if (headPercent === undefined) this.readers.push(new ShapeCounter());
  }
}
