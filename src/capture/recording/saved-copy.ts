import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort, errorMessage } from '../../errors.js';
import type { Settings } from '../../settings/settings.js';
import { sweepIfDue } from '../../store/auto-sweep.js';
import { followsSavedFailure } from '../../store/earlier-runs.js';
import { appendToJournal } from '../../store/journal.js';
import { SIDECAR_SUFFIX } from '../../store/layout.js';
import { outputCapBytes } from '../../store/limits.js';
import { OutputFile, outputExistsError, outputPath } from '../../store/output-file.js';
import { type Pointer, pointerTo } from '../../store/pointer.js';
import { checkOwnFolder } from '../../store/private-files.js';
import { wasSeen } from '../../store/seen.js';
import { openSession } from '../../store/session-folder.js';
import type { OutputRecord } from '../../store/sidecar.js';
import { oneLine } from '../../text/format.js';

export type SavedPointer = Pointer & { session: string; call: string };

const SECRET_NOTE = 'This output is secret, so it was not saved.';

/** A recorder's dealings with the store. Once it is made, the store's trouble never throws: the copy is given up. */
export class SavedCopy {
  file: OutputFile | undefined;
  /** Why nothing is saved. Once set, it stays. */
  unsavedNote: string | undefined;
  private readonly settings: Settings;
  private fileName: string | undefined;
  private capBytes: number | undefined;

  constructor(settings: Settings) {
    this.settings = settings;
    if (settings.provenance.sensitivity === 'secret') this.unsavedNote = SECRET_NOTE;
    const path = settings.call && outputPath(settings, settings.call);
    if (path && [path, path + SIDECAR_SUFFIX].some((taken) => bestEffort(() => lstatSync(taken))))
      throw outputExistsError(path);
  }

  get pointer(): SavedPointer | undefined {
    if (!this.file) return undefined;
    const { path, call } = this.file;
    const { session } = this.settings;
    return { ...pointerTo({ session, path, call }, this.settings), session, call };
  }

  /** Does nothing a second time. */
  open(record: OutputRecord, bytesSoFar: Buffer): void {
    if (this.file || this.unsavedNote) return;
    this.file = this.guard(() => OutputFile.create(this.settings, record));
    this.fileName = this.file && basename(this.file.path);
    if (bytesSoFar.length > 0) this.append(bytesSoFar);
  }

  /** Bytes past the cap are left out. */
  append(bytes: Buffer): void {
    const { file } = this;
    if (!file) return;
    this.guard(() => {
      this.capBytes ??= outputCapBytes(this.settings);
      file.append(bytes.subarray(0, this.capBytes - file.size));
    });
  }

  /** Whether an output that fits is worth its file: someone holds its id, or will compare it with a failure. */
  isWanted(record: OutputRecord): boolean {
    const { file, settings } = this;
    if (file && (settings.call !== undefined || wasSeen(file.path))) return true;
    const folder = record.command !== undefined && bestEffort(() => openSession(settings, settings.session));
    return folder ? followsSavedFailure(folder, record) : false;
  }

  /** A partial file would mislead, and on a full disk it would keep the command's own writes failing. */
  guard<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      this.discard();
      this.unsavedNote = `The output could not be saved, so this is from memory. ${oneLine(errorMessage(error))}`;
      return undefined;
    }
  }

  /** Leaves no file, only an entry in the journal, without which `spill read` would answer from an older run. */
  forgo(record: OutputRecord, reason: 'fitted' | 'failed'): void {
    const { root, rootIsDefault, session } = this.settings;
    const folder = join(root, session);
    // A session with no folder has no older run.
    bestEffort(() => {
      if (rootIsDefault) checkOwnFolder(root);
      checkOwnFolder(folder);
      const unsaved = record.sensitivity === 'secret' ? 'secret' : reason;
      appendToJournal(folder, record, { file: this.fileName, unsaved });
    });
    this.discard();
  }

  /** For an input that turned out to be no run at all. It is entered only to take back the entry of its start. */
  abandon(record: OutputRecord): void {
    if (this.fileName) this.forgo(record, 'failed');
  }

  close(): void {
    this.file?.close();
    sweepIfDue(this.settings, this.file?.path);
  }

  private discard(): void {
    this.file?.discard();
    this.file = undefined;
  }
}
