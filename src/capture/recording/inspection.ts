import { bestEffort } from '../../errors.js';
import type { Settings } from '../../settings/settings.js';
import type { OutputRecord } from '../../store/sidecar.js';
import { MAX_COUNTED_BYTES, ShapeCounter } from '../../text/shapes/counter.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import { bufferSource, readBytes } from '../../text/source.js';
import { View } from '../../text/view.js';
import { InstructionScan } from '../../trust/scan.js';
import { MaskedSource } from '../../trust/secrets/masked-source.js';
import { watchForSecrets } from '../../trust/secrets/secrets.js';
import type { SecretWatcher } from '../../trust/secrets/watcher.js';

// Short turns with pauses between, so that a command is never kept waiting on its pipe for long.
const PAUSE_MS = 10;
const TURN_MS = 5;
const SHAPES_STEP_BYTES = 256 * 1024;

/** What is learnt of an output while it arrives, so that little is left to do when it ends: secrets, the scan, shapes. */
export class Inspection {
  /** The record of an output that is just starting, with its command masked. */
  readonly openingRecord: OutputRecord;
  /** It must be given every chunk. The rest reads the saved file when there is time. */
  readonly secrets: SecretWatcher;
  private readonly settings: Settings;
  private scan: InstructionScan | undefined;
  private shapes: ShapeCounter | undefined;
  private block: Buffer | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(settings: Settings, label: string | undefined) {
    const { provenance, cwd, env } = settings;
    const { command, watcher } = watchForSecrets(label, env);
    this.settings = settings;
    this.secrets = watcher;
    this.openingRecord = {
      state: 'running',
      exitCode: null,
      command,
      cwd,
      startedAtMs: Date.now(),
      ...provenance,
      secrets: [],
    };
  }

  /** Reads on in a moment. `savedSoFar` gives nothing once the file is lost or has reached its cap. */
  readAheadSoon(savedSoFar: () => View | undefined): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      const view = savedSoFar();
      // What cannot be read now is read again at the end, where a failure can be reported.
      const isBehind = view && bestEffort(() => this.readAhead(view, Date.now() + TURN_MS));
      if (isBehind) this.readAheadSoon(savedSoFar);
    }, PAUSE_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  masked(bytes: Buffer): Buffer {
    return readBytes(new MaskedSource(bufferSource(bytes), this.secrets.known), 0, bytes.length);
  }

  /**
   * The masked view for replies, and the record with what was found. From `cutAtByte` on, the view is not what was
   * pushed, because a middle is missing. With `isPartial`, finding no instructions proves nothing.
   */
  conclude(
    whole: View,
    ended: OutputRecord,
    { cutAtByte, isPartial }: { cutAtByte?: number; isPartial?: boolean },
  ): { view: View; record: OutputRecord } {
    if (cutAtByte !== undefined) this.secrets.watchFrom(whole.source, cutAtByte);
    const holds = (bytesRead = 0) => bytesRead <= (cutAtByte ?? whole.source.size);
    const scan = (holds(this.scan?.scannedBytes) && this.scan) || this.newScan();
    const view = new View(new MaskedSource(whole.source, this.secrets.known), whole.index);
    if (this.shapes && holds(this.shapes.bytes)) shapesOf(view, this.shapes);
    return { view, record: { ...ended, ...scan.finish(whole, isPartial), secrets: this.secrets.places } };
  }

  /** True if time ran out first. */
  private readAhead(view: View, deadline: number): boolean {
    this.scan ??= this.newScan();
    while (Date.now() < deadline) {
      const hasCounted = this.settings.headPercent === undefined && this.countMoreShapes(view);
      if (!this.scan.advance(view) && !hasCounted) return false;
    }
    return true;
  }

  private countMoreShapes({ source }: View): boolean {
    this.shapes ??= new ShapeCounter();
    if (this.shapes.bytes >= Math.min(source.size, MAX_COUNTED_BYTES)) return false;
    this.block ??= Buffer.allocUnsafeSlow(SHAPES_STEP_BYTES);
    this.shapes.push(this.block.subarray(0, source.readInto(this.block, this.shapes.bytes)));
    return true;
  }

  private newScan(): InstructionScan {
    return new InstructionScan(this.settings.provenance, this.settings.scanBudgetMs);
  }
}
