import { bestEffort } from '../errors.js';
import type { Outcome } from '../outcome.js';
import type { Options, Settings } from '../settings/settings.js';
import type { OutputRecord } from '../store/sidecar.js';
import { LineCounter } from '../text/line-index.js';
import { expectLongOutput } from '../text/long-output.js';
import { View } from '../text/view.js';
import { isTrusted } from '../trust/provenance.js';
import { MAX_FORMAT_BYTES } from '../trust/secrets/formats.js';
import type { StreamName } from './capture.js';
import { MemoryWindow } from './memory-window.js';
import { PassThrough } from './pass-through.js';
import { fittedReply } from './recording/fitted-reply.js';
import { Inspection } from './recording/inspection.js';
import { keep } from './recording/keep.js';
import { SavedCopy, type SavedPointer } from './recording/saved-copy.js';
import { StreamRanges } from './recording/stream-ranges.js';
import { excerptReply, type Recording, type Reply } from './reply.js';

export interface RecorderOptions extends Options {
  /** The producer's shell line, for the record and to find its earlier runs. */
  label?: string;
  /** A host's own limit. Output of up to this many bytes passes through, whatever the threshold. */
  inlineBytes?: number;
  /** Saves and excerpts even an output that fits. */
  alwaysSave?: boolean;
}

/** In `spill read --raw | sort | spill`, the reader must find its run before this one becomes the latest. */
const SILENT_STREAM_WAIT_MS = 200;

/**
 * One output on its way in, from a command, a stream or a string: push its bytes, then finish it for the reply.
 * The bytes go to memory and to a file in the store, which is dropped again if the output fits and nobody wants it.
 */
export class Recorder {
  private readonly counter = new LineCounter();
  private readonly memory: MemoryWindow;
  private readonly streams: StreamRanges;
  private readonly copy: SavedCopy;
  private readonly inspection: Inspection;
  private readonly settings: Settings;
  private readonly record: OutputRecord;
  private readonly passThrough: PassThrough | undefined;
  private readonly holdBytes: number;
  private openTimer: NodeJS.Timeout | undefined;
  private pointerWasShared = false;

  /** `memoryBytes` raises what memory may hold, for a caller that has the whole output there already. */
  constructor(settings: Settings, options: RecorderOptions, memoryBytes = 0) {
    this.settings = settings;
    this.copy = new SavedCopy(settings);
    this.inspection = new Inspection(settings, options.label);
    this.record = this.inspection.openingRecord;
    if (!options.alwaysSave)
      this.passThrough = new PassThrough(settings.thresholdTokens, options.inlineBytes);
    this.holdBytes = Math.max(memoryBytes, this.passThrough?.maxBytes ?? 0);
    this.memory = new MemoryWindow(this.holdBytes);
    this.streams = new StreamRanges(this.passThrough?.maxBytes ?? 0);
  }

  get progress(): { bytes: number; lines: number; elapsedMs: number } {
    const { bytes, lineCount } = this.counter;
    return { bytes, lines: lineCount, elapsedMs: Math.max(0, Date.now() - this.record.startedAtMs) };
  }

  /** The last bytes so far, with their secrets masked. */
  tail(bytes: number): Buffer {
    return this.inspection.masked(this.memory.tail(bytes + MAX_FORMAT_BYTES)).subarray(-bytes);
  }

  /** From now on this is the session's latest run, and what it prints can be read even if spill is killed. */
  commandStarted(pid?: number): void {
    this.updateRecord({ commandPid: pid });
    this.openFile();
    if (!this.copy.file) this.copy.forgo(this.record, 'failed');
  }

  /** The same for a stream, from its first byte or after a moment's silence. */
  openFileSoon(): void {
    this.openTimer = setTimeout(() => this.openFile(), SILENT_STREAM_WAIT_MS);
  }

  /** Where the output so far can be read. Someone now knows of the file, so it is kept even if the output fits. */
  sharePointer(): SavedPointer | undefined {
    this.pointerWasShared = true;
    this.openFile();
    return this.copy.pointer;
  }

  /** Adds keys of the caller's own to the record's `extras`. Readers of a running output see them at once. */
  addToRecord(extras: Record<string, unknown>): void {
    this.updateRecord({ extras: { ...this.record.extras, ...extras } });
  }

  /** The chunk's memory may be reused once this returns. */
  push(chunk: Buffer, stream: StreamName = 'stdout'): void {
    const end = this.counter.bytes + chunk.length;
    if (end > this.holdBytes) expectLongOutput();
    this.streams.add(stream, this.counter.bytes, end);
    // A reader must know of a secret before it can read it.
    const { secrets } = this.inspection;
    if (secrets.push(chunk)) this.updateRecord({ secrets: secrets.places });
    if (end > this.holdBytes || this.openTimer) this.openFile();
    this.copy.append(chunk);
    this.counter.push(chunk);
    this.memory.push(chunk);
    if (end > this.holdBytes) this.inspection.readAheadSoon(this.savedSoFar);
  }

  finish(outcome: Outcome, notes: string[] = []): Reply {
    this.stopTimers();
    this.inspection.secrets.finish();
    const ended = { ...this.record, ...outcome, notes };
    try {
      return this.replyIfFits(ended) ?? excerptReply(this.keep(ended), this.settings);
    } finally {
      this.copy.close();
    }
  }

  /** For a producer that broke off: leaves no file. */
  abandon(): void {
    this.stopTimers();
    this.copy.abandon(this.record);
  }

  private stopTimers(): void {
    clearTimeout(this.openTimer);
    this.inspection.stop();
  }

  private readonly savedSoFar = (): View | undefined => {
    const { file } = this.copy;
    return file?.size === this.counter.bytes ? new View(file.source, this.counter.index) : undefined;
  };

  private openFile(): void {
    if (!this.copy.file) this.copy.open(this.record, this.memory.head);
  }

  private updateRecord(fields: Partial<OutputRecord>): void {
    Object.assign(this.record, fields);
    bestEffort(() => this.copy.file?.update(this.record));
  }

  private replyIfFits(ended: OutputRecord): Reply | undefined {
    if (!this.passThrough || this.counter.bytes > this.passThrough.maxBytes) return undefined;
    const { head } = this.memory;
    // Untrusted output is never printed as it is, so it is masked like any other reply.
    const output = isTrusted(ended) ? Buffer.from(head) : this.inspection.masked(head);
    const passed = this.passThrough.attempt(output, ended);
    if (!passed) return undefined;
    const isKept = this.pointerWasShared || this.copy.isWanted(ended);
    if (!isKept) this.copy.forgo(ended, 'fitted');
    const { saved, record } = isKept ? this.keep(ended) : { ...passed, saved: undefined };
    const chunks = this.streams.chunksOf(output);
    return fittedReply({ ...passed, output, record, notes: ended.notes, saved, chunks }, this.settings);
  }

  private keep(ended: OutputRecord): Recording {
    this.openFile();
    const { counter, memory, streams, copy, inspection } = this;
    return keep({ counter, memory, streams, copy, inspection }, ended);
  }
}
