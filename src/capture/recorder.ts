import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort, errorMessage } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { sweepIfDue } from '../store/auto-sweep.js';
import { appendToJournal, type JournalEntry } from '../store/journal.js';
import { SIDECAR_SUFFIX } from '../store/layout.js';
import { outputCapBytes } from '../store/limits.js';
import { OutputFile, outputExistsError, outputPath } from '../store/output-file.js';
import type { Pointer } from '../store/pointer.js';
import { pointerTo } from '../store/pointer.js';
import { checkOwnFolder } from '../store/private-files.js';
import type { OutputRecord } from '../store/sidecar.js';
import { oneLine } from '../text/format.js';
import { LineCounter } from '../text/line-index.js';
import type { UnsavedMiddle } from '../text/view.js';
import { View } from '../text/view.js';
import { withScan } from '../trust/scan.js';
import { MemoryWindow } from './memory-window.js';
import { keepTrueEnd } from './over-cap.js';

/** An output that has ended, ready to be excerpted. */
export interface Recording {
  view: View;
  record: OutputRecord;
  saved?: Pointer & { call: string };
  unsavedMiddle?: UnsavedMiddle;
}

const SECRET_NOTE = 'This output is secret, so it was not saved.';

/** Takes an output's bytes into memory and, once they outgrow `holdBytes`, into the store. It never throws for the store's trouble. */
export class Recorder {
  readonly counter = new LineCounter();
  readonly memory: MemoryWindow;
  private readonly settings: Settings;
  private readonly record: OutputRecord;
  private readonly holdBytes: number;
  private file: OutputFile | undefined;
  private fileName: string | undefined;
  private capBytes = 0;
  /** Why nothing is saved. Once set, it stays. */
  private unsavedNote: string | undefined;

  constructor(settings: Settings, record: OutputRecord, holdBytes: number) {
    this.settings = settings;
    this.record = record;
    this.holdBytes = holdBytes;
    this.memory = new MemoryWindow(holdBytes);
    if (record.sensitivity === 'secret') this.unsavedNote = SECRET_NOTE;
    const path = settings.call && outputPath(settings, settings.call);
    if (path && [path, path + SIDECAR_SUFFIX].some((taken) => bestEffort(() => lstatSync(taken))))
      throw outputExistsError(path);
  }

  push(chunk: Buffer): void {
    if (this.counter.bytes + chunk.length > this.holdBytes) this.openFile();
    this.save(chunk);
    this.counter.push(chunk);
    this.memory.push(chunk);
  }

  /** From now on the file is current, so that others can read it. Undefined if nothing can be saved. */
  openFile(): Pointer | undefined {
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

  /** Saves the output. The recording can be read until `close`. */
  keep(ending: Partial<OutputRecord>): Recording {
    const record = { ...this.record, ...ending };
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

  /** For output that fitted: leaves no file. */
  drop(ending: Partial<OutputRecord>): void {
    this.removeFile();
    this.journalUnsaved({ ...this.record, ...ending }, 'fitted');
  }

  /** For a producer that broke off. */
  discard(): void {
    this.removeFile();
    if (this.fileName) this.journalUnsaved(this.record, 'failed');
  }

  close(): void {
    this.file?.close();
    sweepIfDue(this.settings, this.file?.path);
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
