import type { StreamName } from '../capture/capture.js';
import { type InlineLimits, PassThrough } from '../capture/pass-through.js';
import { Recorder } from '../capture/recorder.js';
import { excerptReply, type OutputChunk, type Reply, recordFields } from '../capture/reply.js';
import type { Outcome } from '../outcome.js';
import type { Options, Settings } from '../settings/settings.js';
import type { Pointer } from '../store/pointer.js';
import type { OutputRecord } from '../store/sidecar.js';

export interface IntakeOptions extends Options {
  /** The producer's shell line, for the record and to find its earlier runs. */
  label?: string;
  inlineLimits?: InlineLimits;
  /** Saves and excerpts even an output that fits. */
  alwaysSave?: boolean;
}

/** Long enough that quick commands touch no disk; short enough that a killed one can be read. */
const OPEN_FILE_AFTER_MS = 1000;

export function openingRecord({ provenance, cwd }: Settings, { label }: IntakeOptions): OutputRecord {
  return { state: 'running', exitCode: null, command: label, cwd, startedAtMs: Date.now(), ...provenance };
}

/** One output on its way in, from a command, a stream or a string: push its bytes, then finish it for the reply. */
export class Intake {
  private readonly settings: Settings;
  private readonly record: OutputRecord;
  private readonly passThrough: PassThrough | undefined;
  private readonly recorder: Recorder;
  private readonly streamRuns: { stream: StreamName; start: number; end: number }[] = [];
  private openTimer: NodeJS.Timeout | undefined;
  private pointerWasShared = false;

  /** `memoryBytes` raises what memory may hold, for a caller that has the whole output there already. */
  constructor(settings: Settings, options: IntakeOptions, memoryBytes = 0) {
    this.settings = settings;
    this.record = openingRecord(settings, options);
    this.passThrough = options.alwaysSave
      ? undefined
      : new PassThrough(settings.thresholdTokens, options.inlineLimits);
    this.recorder = new Recorder(
      settings,
      this.record,
      Math.max(memoryBytes, this.passThrough?.maxBytes ?? 0),
    );
  }

  get progress(): { bytes: number; lines: number; elapsedMs: number } {
    const { bytes, lineCount } = this.recorder.counter;
    return { bytes, lines: lineCount, elapsedMs: Math.max(0, Date.now() - this.record.startedAtMs) };
  }

  /** The last bytes so far. */
  tail(bytes: number): Buffer {
    return this.recorder.memory.tail(bytes);
  }

  /** For a producer that may be slow. */
  openFileSoon(): void {
    this.openTimer = setTimeout(() => this.recorder.openFile(), OPEN_FILE_AFTER_MS);
  }

  /** Where the output so far can be read. Someone now knows of the file, so it is kept even if the output fits. */
  sharePointer(): Pointer | undefined {
    this.pointerWasShared = true;
    return this.recorder.openFile();
  }

  /** The chunk's memory may be reused once this returns. */
  push(chunk: Buffer, stream: StreamName = 'stdout'): void {
    const start = this.recorder.counter.bytes;
    const end = start + chunk.length;
    const last = this.streamRuns.at(-1);
    if (last?.stream === stream) last.end = end;
    else if (end <= (this.passThrough?.maxBytes ?? 0)) this.streamRuns.push({ stream, start, end });
    this.recorder.push(chunk);
  }

  finish(outcome: Outcome, notes: string[] = []): Reply {
    clearTimeout(this.openTimer);
    const ending = { ...outcome, notes };
    try {
      return this.wholeReply(ending) ?? excerptReply(this.recorder.keep(ending), this.settings);
    } finally {
      this.recorder.close();
    }
  }

  /** Gives up, and leaves no file. */
  abandon(): void {
    clearTimeout(this.openTimer);
    this.recorder.discard();
  }

  private wholeReply(ending: Outcome & { notes: string[] }): Reply | undefined {
    const { memory, counter } = this.recorder;
    if (!this.passThrough || counter.bytes > this.passThrough.maxBytes) return undefined;
    const output = Buffer.from(memory.head);
    const passed = this.passThrough.attempt(output, { ...this.record, ...ending });
    if (!passed) return undefined;
    const saved = this.pointerWasShared ? this.recorder.keep(ending).saved : undefined;
    if (!this.pointerWasShared) this.recorder.drop(ending);
    const chunks: OutputChunk[] = this.streamRuns.map(({ stream, start, end }) => ({
      stream,
      bytes: output.subarray(start, end),
    }));
    return {
      spilled: false,
      ...recordFields(passed.record),
      path: saved?.path ?? null,
      session: this.settings.session,
      call: saved?.call ?? null,
      text: passed.shown.toString(),
      bytes: counter.bytes,
      lines: counter.lineCount,
      shownLines: counter.lineCount,
      omittedLines: 0,
      binary: false,
      parts: [],
      notes: ending.notes,
      ...(passed.shown === output && { chunks }),
    };
  }
}
