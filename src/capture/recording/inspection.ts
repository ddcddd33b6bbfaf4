import type { Settings } from '../../settings/settings.js';
import type { OutputRecord } from '../../store/sidecar.js';
import { handOver } from '../../text/head-start.js';
import { bufferSource, readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { withScan } from '../../trust/scan.js';
import { MaskedSource } from '../../trust/secrets/masked-source.js';
import { watchForSecrets } from '../../trust/secrets/secrets.js';
import type { SecretWatcher } from '../../trust/secrets/watcher.js';
import { ReadAhead } from './read-ahead.js';

/** What is learnt of an output as it arrives: its secrets, whether it holds instructions, and its shapes. */
export class Inspection {
  /** The record of an output that is just starting, with its command masked. */
  readonly openingRecord: OutputRecord;
  /** It must be given every chunk. The rest reads the saved file when there is time. */
  readonly secrets: SecretWatcher;
  private readonly settings: Settings;
  private ahead: ReadAhead | undefined;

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

  readAheadSoon(savedSoFar: () => View | undefined): void {
    this.ahead ??= new ReadAhead(this.settings, savedSoFar);
    this.ahead.continueSoon();
  }

  stop(): void {
    this.ahead?.stop();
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
    const view = whole.over(new MaskedSource(whole.source, this.secrets.known));
    const { ahead, settings } = this;
    handOver(view, ahead?.finish().filter(({ bytes }) => bytes <= (cutAtByte ?? whole.source.size)) ?? []);
    const scanned = withScan(ended, view, { budgetMs: settings.scanBudgetMs, isPartial });
    return { view, record: { ...scanned, secrets: this.secrets.places } };
  }
}
