import { bestEffort } from '../errors.js';
import type { Outcome } from '../outcome.js';
import type { Options, Settings } from '../settings/settings.js';
import type { OutputFile } from '../store/output-file.js';
import type { OutputRecord } from '../store/sidecar.js';
import { LineCounter } from '../text/line-index.js';
import { View } from '../text/view.js';
import { withScan } from '../trust/scan.js';
import type { StreamName } from './capture.js';
import { MemoryWindow } from './memory-window.js';
import { keepTrueEnd } from './over-cap.js';
import { PassThrough } from './pass-through.js';
import { excerptReply, placeFields, type Recording, type Reply, recordFields } from './reply.js';
import { SavedCopy, type SavedPointer } from '../store/saved-copy.js';
import { StreamRanges } from '../store/stream-ranges.js';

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

export function openingRecord({ provenance, cwd }: Settings, { label }: RecorderOptions): OutputRecord {
  return { state: 'running', exitCode: null, command: label, cwd, startedAtMs: Date.now(), ...provenance };
}

/**
 * One output on its way in, from a command, a stream or a string: push its bytes, then finish it for the reply.
 * The bytes go to memory and to a file in the store, which is dropped again if the output fits and nobody wants it.
 */
export class Recorder {
  private readonly counter = new LineCounter();
  private readonly memory: MemoryWindow;
  private readonly streams: StreamRanges;
  private readonly copy: SavedCopy;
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
    this.record = openingRecord(settings, options);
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

  /** The last bytes so far. */
  tail(bytes: number): Buffer {
    return this.memory.tail(bytes);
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
    this.streams.add(stream, this.counter.bytes, end);
    if (end > this.holdBytes || this.openTimer) this.openFile();
    this.copy.append(chunk);
    this.counter.push(chunk);
    this.memory.push(chunk);
  }

  finish(outcome: Outcome, notes: string[] = []): Reply {
    clearTimeout(this.openTimer);
    const ended = { ...this.record, ...outcome, notes };
    try {
      return this.wholeReply(ended) ?? excerptReply(this.keep(ended), this.settings);
    } finally {
      this.copy.close();
    }
  }

  /** For a producer that broke off: leaves no file. */
  abandon(): void {
    clearTimeout(this.openTimer);
    this.copy.abandon(this.record);
  }

  private openFile(): void {
    if (!this.copy.file) this.copy.open(this.record, this.memory.head);
  }

  private updateRecord(fields: Partial<OutputRecord>): void {
    Object.assign(this.record, fields);
    bestEffort(() => this.copy.file?.update(this.record));
  }

  private wholeReply(ended: OutputRecord): Reply | undefined {
    if (!this.passThrough || this.counter.bytes > this.passThrough.maxBytes) return undefined;
    const output = Buffer.from(this.memory.head);
    const passed = this.passThrough.attempt(output, ended);
    if (!passed) return undefined;
    const isKept = this.pointerWasShared || this.copy.isWanted(ended);
    if (!isKept) this.copy.forgo(ended, 'fitted');
    const { bytes, lineCount: lines } = this.counter;
    return {
      spilled: false,
      ...recordFields(passed.record),
      ...placeFields(isKept ? this.keep(ended).saved : undefined, this.settings),
      text: passed.shown.toString(),
      bytes,
      lines,
      shownLines: lines,
      omittedLines: 0,
      binary: false,
      parts: [],
      notes: ended.notes ?? [],
      ...(passed.shown === output && { chunks: this.streams.chunksOf(output) }),
    };
  }

  private keep(ended: OutputRecord): Recording {
    this.openFile();
    const { file } = this.copy;
    return (file && this.copy.guard(() => this.commit(file, ended))) ?? this.fromMemory(ended);
  }

  private commit(file: OutputFile, ended: OutputRecord): Recording {
    const capped = file.size < this.counter.bytes ? keepTrueEnd(file, this.memory, this.counter) : undefined;
    const { index, lineCount } = capped?.view ?? this.counter;
    const record: OutputRecord = {
      ...withScan(ended, new View(file.source, index), { budgetMs: this.settings.scanBudgetMs }),
      bytes: file.size,
      lines: lineCount,
      lineIndex: index,
      stderrRanges: this.streams.stderrRanges(capped?.cutAtByte ?? file.size),
      notes: [...(ended.notes ?? []), ...(capped ? [capped.note] : [])],
    };
    const path = file.commit(record);
    const { pointer } = this.copy;
    return { view: new View(file.source, index), record, saved: pointer && { ...pointer, path } };
  }

  private fromMemory(ended: OutputRecord): Recording {
    this.copy.forgo(ended, 'failed');
    const { view, unsavedMiddle } = this.memory.view(this.counter.newlines);
    const record: OutputRecord = {
      ...withScan(ended, view, {
        budgetMs: this.settings.scanBudgetMs,
        isPartial: unsavedMiddle !== undefined,
      }),
      stderrRanges: this.streams.stderrRanges(unsavedMiddle ? this.memory.head.length : view.source.size),
      notes: [...(ended.notes ?? []), this.copy.unsavedNote as string],
    };
    return { view, unsavedMiddle, record };
  }
}
