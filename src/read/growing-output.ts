import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bestEffort } from '../errors.js';
import type { Outcome } from '../outcome.js';
import type { Settings } from '../settings/settings.js';
import { readJournal } from '../store/journal.js';
import type { OutputLocation } from '../store/location.js';
import { LOST_NOTE } from '../store/output-file.js';
import { isOwnerHere } from '../store/owner.js';
import { type OutputRecord, readSidecar } from '../store/sidecar.js';
import { openOutput, type StoredOutput } from '../store/stored-output.js';
import { LF, readBytes } from '../text/source.js';
import type { View } from '../text/view.js';

/** A killed owner changes no file, and some filesystems report no changes. */
const LOOK_AGAIN_MS = 250;
/** A busy command writes thousands of times a second. */
const LEAST_PAUSE_MS = 10;

type Ending = Outcome & Pick<OutputRecord, 'notes'>;

/** An output that may still be written to, for a reader who keeps up with it. */
export class GrowingOutput {
  private output: StoredOutput;
  private outcome: Ending;
  private readonly settings: Settings;
  private readonly watcher: FSWatcher | undefined;
  private hasChanged = true;
  private wake: (() => void) | undefined;

  constructor(location: OutputLocation, settings: Settings) {
    this.settings = settings;
    this.output = openOutput(location, settings);
    this.outcome = this.output.record;
    // The file is renamed when the run ends, so one watch tells of both new output and the end.
    const noteChange = () => {
      this.hasChanged = true;
      this.wake?.();
    };
    this.watcher = bestEffort(() => watch(this.output.saved.path, noteChange).on('error', () => {}));
  }

  /** Whether the run goes on. Ask before `soFar`, so that a run that has ended is read whole. */
  isRunning(): boolean {
    const { folder, file } = this.output.location;
    if (this.outcome.state === 'running')
      this.outcome = readSidecar(folder.pathOf(file)) ?? this.afterRemoval();
    return this.outcome.state === 'running';
  }

  /** The output as it is now. It costs only as much as is new, and is valid until the next call. */
  soFar(): StoredOutput {
    const { view, record, location } = this.output;
    const isCurrent =
      record.state === this.outcome.state &&
      location.folder.bodyStats(location.file)?.size === view.source.size;
    return isCurrent ? this.output : this.reopen(this.output);
  }

  /** Like `soFar`, with a fresh scan for instructions. */
  scanned(): StoredOutput {
    return this.reopen();
  }

  /** Resolves once something may have changed, and after `limitMs` at the latest. */
  async change(limitMs = LOOK_AGAIN_MS, signal?: AbortSignal): Promise<void> {
    if (!this.hasChanged) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.max(0, Math.min(limitMs, LOOK_AGAIN_MS)));
        this.wake = () => resolve(clearTimeout(timer));
      });
    }
    if (this.hasChanged) await sleep(LEAST_PAUSE_MS);
    this.hasChanged = false;
    signal?.throwIfAborted();
  }

  close(): void {
    this.watcher?.close();
    this.output.close();
  }

  private reopen(earlier?: StoredOutput): StoredOutput {
    const fresh = bestEffort(() => openOutput(this.output.location, this.settings, earlier));
    if (fresh) this.output.close();
    const { state, exitCode, notes } = this.outcome;
    this.output = fresh ?? { ...this.output, record: { ...this.output.record, state, exitCode, notes } };
    return this.output;
  }

  /** An output that fitted leaves a line in the journal. One whose store was deleted is put back at its end. */
  private afterRemoval(): Ending {
    const { record, location } = this.output;
    // Asked first: an owner that has gone has written all that it ever will.
    const mayGoOn = record.owner?.role !== undefined && isOwnerHere(record.owner, Date.now());
    for (const { file, exitCode, unsaved } of readJournal(location.folder.path))
      if (file === location.file && exitCode !== null)
        return { state: 'exited', exitCode, notes: unsaved === 'failed' ? [LOST_NOTE] : [] };
    return { state: mayGoOn ? 'running' : 'interrupted', exitCode: null };
  }
}

/** The lines that have their LF, and so will not change. */
export function finishedLines({ source, lineCount }: View): number {
  return lineCount - Number(source.size > 0 && readBytes(source, source.size - 1, source.size)[0] !== LF);
}
