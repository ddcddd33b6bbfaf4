import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort, errorMessage } from '../errors.js';
import type { Outcome } from '../outcome.js';
import type { Options, Settings } from '../settings/settings.js';
import { sweepIfDue } from '../store/auto-sweep.js';
import { appendToJournal, type JournalEntry } from '../store/journal.js';
import { SIDECAR_SUFFIX } from '../store/layout.js';
import { outputCapBytes } from '../store/limits.js';
import { OutputFile, outputExistsError, outputPath } from '../store/output-file.js';
import { type Pointer, pointerTo } from '../store/pointer.js';
import { checkOwnFolder } from '../store/private-files.js';
import type { OutputRecord } from '../store/sidecar.js';
import { oneLine } from '../text/format.js';
import { LineCounter } from '../text/line-index.js';
import type { Span } from '../text/long-line.js';
import { View } from '../text/view.js';
import { withScan } from '../trust/scan.js';
import type { StreamName } from './capture.js';
import { MemoryWindow } from './memory-window.js';
import { keepTrueEnd } from './over-cap.js';
import { PassThrough } from './pass-through.js';
import { excerptReply, placeFields, type Recording, type Reply, recordFields } from './reply.js';

export interface RecorderOptions extends Options {
  /** The producer's shell line, for the record and to find its earlier runs. */
  label?: string;
  /** A host's own limit. Output of up to this many bytes passes through, whatever the threshold. */
  inlineBytes?: number;
  /** Saves and excerpts even an output that fits. */
  alwaysSave?: boolean;
}

/** Long enough that quick commands touch no disk; short enough that a killed one can be read. */
const OPEN_FILE_AFTER_MS = 1000;
const SECRET_NOTE = 'This output is secret, so it was not saved.';

export function openingRecord({ provenance, cwd }: Settings, { label }: RecorderOptions): OutputRecord {
  return { state: 'running', exitCode: null, command: label, cwd, startedAtMs: Date.now(), ...provenance };
}

/**
 * One output on its way in, from a command, a stream or a string: push its bytes, then finish it for the reply.
 * The bytes go to memory and, once they are too many to pass through, to the store. The store's trouble never throws.
 */
export class Recorder {
  private readonly counter = new LineCounter();
  private readonly memory: MemoryWindow;
  private readonly settings: Settings;
  private readonly record: OutputRecord;
  private readonly passThrough: PassThrough | undefined;
  private readonly holdBytes: number;
  private readonly streamRuns: (Span & { stream: StreamName })[] = [];
  private openTimer: NodeJS.Timeout | undefined;
  private pointerWasShared = false;
  private file: OutputFile | undefined;
  private fileName: string | undefined;
  private capBytes = 0;
  /** Why nothing is saved. Once set, it stays. */
  private unsavedNote: string | undefined;

  /** `memoryBytes` raises what memory may hold, for a caller that has the whole output there already. */
  constructor(settings: Settings, options: RecorderOptions, memoryBytes = 0) {
    this.settings = settings;
    this.record = openingRecord(settings, options);
    if (!options.alwaysSave)
      this.passThrough = new PassThrough(settings.thresholdTokens, options.inlineBytes);
    this.holdBytes = Math.max(memoryBytes, this.passThrough?.maxBytes ?? 0);
    this.memory = new MemoryWindow(this.holdBytes);
    if (this.record.sensitivity === 'secret') this.unsavedNote = SECRET_NOTE;
    const path = settings.call && outputPath(settings, settings.call);
    if (path && [path, path + SIDECAR_SUFFIX].some((taken) => bestEffort(() => lstatSync(taken))))
      throw outputExistsError(path);
  }

  get progress(): { bytes: number; lines: number; elapsedMs: number } {
    const { bytes, lineCount } = this.counter;
    return { bytes, lines: lineCount, elapsedMs: Math.max(0, Date.now() - this.record.startedAtMs) };
  }

  /** The last bytes so far. */
  tail(bytes: number): Buffer {
    return this.memory.tail(bytes);
  }

  /** For a producer that may be slow. */
  openFileSoon(): void {
    this.openTimer = setTimeout(() => this.openFile(), OPEN_FILE_AFTER_MS);
  }

  /** Where the output so far can be read. Someone now knows of the file, so it is kept even if the output fits. */
  sharePointer(): Pointer | undefined {
    this.pointerWasShared = true;
    return this.openFile();
  }

  /** The chunk's memory may be reused once this returns. */
  push(chunk: Buffer, stream: StreamName = 'stdout'): void {
    const start = this.counter.bytes;
    const end = start + chunk.length;
    const last = this.streamRuns.at(-1);
    if (last?.stream === stream) last.end = end;
    else if (end <= (this.passThrough?.maxBytes ?? 0)) this.streamRuns.push({ stream, start, end });
    if (end > this.holdBytes) this.openFile();
    this.save(chunk);
    this.counter.push(chunk);
    this.memory.push(chunk);
  }

  finish(outcome: Outcome, notes: string[] = []): Reply {
    clearTimeout(this.openTimer);
    const ended = { ...this.record, ...outcome, notes };
    try {
      return this.wholeReply(ended) ?? excerptReply(this.keep(ended), this.settings);
    } finally {
      this.file?.close();
      sweepIfDue(this.settings, this.file?.path);
    }
  }

  /** For a producer that broke off: leaves no file. */
  abandon(): void {
    clearTimeout(this.openTimer);
    this.removeFile();
    if (this.fileName) this.journalUnsaved(this.record, 'failed');
  }

  private wholeReply(ended: OutputRecord): Reply | undefined {
    if (!this.passThrough || this.counter.bytes > this.passThrough.maxBytes) return undefined;
    const output = Buffer.from(this.memory.head);
    const passed = this.passThrough.attempt(output, ended);
    if (!passed) return undefined;
    const saved = this.pointerWasShared ? this.keep(ended).saved : undefined;
    if (!this.pointerWasShared) {
      this.removeFile();
      this.journalUnsaved(ended, 'fitted');
    }
    const { bytes, lineCount: lines } = this.counter;
    const chunks = this.streamRuns.map(({ stream, start, end }) => ({
      stream,
      bytes: output.subarray(start, end),
    }));
    return {
      spilled: false,
      ...recordFields(passed.record),
      ...placeFields(saved, this.settings),
      text: passed.shown.toString(),
      bytes,
      lines,
      shownLines: lines,
      omittedLines: 0,
      binary: false,
      parts: [],
      notes: ended.notes ?? [],
      ...(passed.shown === output && { chunks }),
    };
  }

  /** From now on the file is current, so that others can read it. Undefined if nothing can be saved. */
  private openFile(): Pointer | undefined {
    if (!this.file && !this.unsavedNote) {
      this.guard(() => {
        this.file = OutputFile.create(this.settings, this.record);
        this.fileName = basename(this.file.path);
        this.capBytes = outputCapBytes(this.settings);
      });
      this.save(this.memory.head);
    }
    return (
      this.file && pointerTo({ ...this.settings, path: this.file.path, call: this.file.call }, this.settings)
    );
  }

  private keep(record: OutputRecord): Recording {
    const pointer = this.openFile();
    const { file } = this;
    const recording = file && pointer && this.guard(() => this.commit(file, record));
    if (recording) return { ...recording, saved: { ...pointer, call: file.call } };

    this.journalUnsaved(record, 'failed');
    const inMemory = this.memory.view(this.counter.newlines);
    const scanned = withScan(record, inMemory.view, {
      budgetMs: this.settings.scanBudgetMs,
      isPartial: inMemory.unsavedMiddle !== undefined,
    });
    return {
      ...inMemory,
      record: { ...scanned, notes: [...(record.notes ?? []), this.unsavedNote as string] },
    };
  }

  private removeFile(): void {
    this.file?.discard();
    this.file = undefined;
  }

  private save(bytes: Buffer): void {
    const { file } = this;
    if (file) this.guard(() => file.append(bytes.subarray(0, this.capBytes - file.size)));
  }

  private commit(file: OutputFile, ended: OutputRecord): Recording {
    const capped = file.size < this.counter.bytes ? keepTrueEnd(file, this.memory, this.counter) : undefined;
    const { index, lineCount } = capped?.view ?? this.counter;
    const record: OutputRecord = {
      ...withScan(ended, new View(file.source, index), { budgetMs: this.settings.scanBudgetMs }),
      bytes: file.size,
      lines: lineCount,
      lineIndex: index,
      notes: [...(ended.notes ?? []), ...(capped ? [capped.note] : [])],
    };
    file.commit(record);
    return { view: new View(file.source, index), record };
  }

  /** A partial file would mislead, and on a full disk it would keep the command's own writes failing. */
  private guard<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      this.removeFile();
      this.unsavedNote = `The output could not be saved, so this is from memory. ${oneLine(errorMessage(error))}`;
      return undefined;
    }
  }

  // Without an entry, `spill read` would answer from an older run. A session with no folder has no older run.
  private journalUnsaved(record: OutputRecord, reason: JournalEntry['unsaved']): void {
    const { root, rootIsDefault, session } = this.settings;
    const folder = join(root, session);
    bestEffort(() => {
      if (rootIsDefault) checkOwnFolder(root);
      checkOwnFolder(folder);
      appendToJournal(folder, record, {
        file: this.fileName,
        unsaved: record.sensitivity === 'secret' ? 'secret' : reason,
      });
    });
  }
}
