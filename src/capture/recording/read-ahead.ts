import { bestEffort } from '../../errors.js';
import type { Settings } from '../../settings/settings.js';
import { expectOutputOf } from '../../text/large-output.js';
import { ShapeCounter } from '../../text/shapes/counter.js';
import type { View } from '../../text/view.js';
import { InstructionScan } from '../../trust/scan.js';
import { rehearse } from './rehearsal.js';

// Short turns with pauses between, so that a command is never kept waiting on its pipe for long.
const PAUSE_MS = 10;
const TURN_MS = 5;
/** A command that has run for this long is likely to leave time for a rehearsal. */
const REHEARSE_AFTER_MS = 300;

/** Reads a growing output while its command runs, so that little is left to do when it ends. No reply depends on it. */
export class ReadAhead {
  readonly scan: InstructionScan;
  readonly shapes = new ShapeCounter();
  private readonly settings: Settings;
  private readonly savedSoFar: () => View | undefined;
  private readonly rehearsal: NodeJS.Timeout;
  private nextTurn: NodeJS.Timeout | undefined;

  /** `savedSoFar` gives nothing once the file is lost or has reached its cap. */
  constructor(settings: Settings, savedSoFar: () => View | undefined) {
    this.settings = settings;
    this.savedSoFar = savedSoFar;
    this.scan = new InstructionScan(settings.provenance, settings.scanBudgetMs);
    this.rehearsal = setTimeout(() => this.withSaved((view) => rehearse(view, settings)), REHEARSE_AFTER_MS);
  }

  /** For when more has been saved. */
  continueSoon(): void {
    this.nextTurn ??= setTimeout(() => {
      this.nextTurn = undefined;
      if (this.withSaved((view) => this.takeTurn(view))) this.continueSoon();
    }, PAUSE_MS);
  }

  stop(): void {
    clearTimeout(this.nextTurn);
    clearTimeout(this.rehearsal);
  }

  /** What cannot be read now is read again at the end, where a failure can be reported. */
  private withSaved<T>(use: (view: View) => T): T | undefined {
    return bestEffort(() => {
      const view = this.savedSoFar();
      return view && use(view);
    });
  }

  /** True if time ran out first. */
  private takeTurn(view: View): boolean {
    expectOutputOf(view.source.size);
    for (const deadline = Date.now() + TURN_MS; Date.now() < deadline; ) {
      const hasCounted = this.settings.headPercent === undefined && this.shapes.advance(view.source);
      if (!this.scan.advance(view) && !hasCounted) return false;
    }
    return true;
  }
}
