import { closeSync, fstatSync, ftruncateSync, lstatSync, lutimesSync, readdirSync, rmdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort, errorCode, SpillError } from '../errors.js';
import { randomCallId } from '../ids.js';
import { type ByteSource, fileSource, lineBlocks } from '../text/source.js';
import { appendToJournal } from './journal.js';
import { DEFAULT_EXTENSION, JOURNAL_NAME, PART_SUFFIX, SEEN_SUFFIX, SIDECAR_SUFFIX } from './layout.js';
import { currentOwner, HEARTBEAT_MS } from './owner.js';
import {
  ensureSessionFolder,
  openPrivate,
  renameIfFree,
  type StoreRoot,
  writeFully,
} from './private-files.js';
import { removeFile } from './session-folder.js';
import { createSidecar, type OutputRecord, replaceSidecar } from './sidecar.js';

export interface OutputName extends StoreRoot {
  session: string;
  /** Random if absent. */
  call?: string;
  extension?: string;
}

const CREATE_ATTEMPTS = 5;
export const LOST_NOTE = 'The store could not take this output, so some or all of it is missing.';

export function outputPath(
  { root, session, extension = DEFAULT_EXTENSION }: OutputName,
  call: string,
): string {
  return join(root, session, `${call}.${extension}`);
}

export function outputExistsError(path: string): SpillError {
  return new SpillError(
    'OUTPUT_EXISTS',
    `${path} exists already, and spill never overwrites. Choose another call id.`,
  );
}

/** An output being written. Its sidecar comes first, and it takes its final name only when it is whole. */
export class OutputFile {
  readonly call: string;
  readonly path: string;
  size = 0;
  private fd: number;
  private readonly name: OutputName;
  private readonly owner = currentOwner();
  private readonly madeFolder: boolean;
  private readonly heartbeat: NodeJS.Timeout;
  private record: OutputRecord;
  /** Why a detached run's body was emptied. It is thrown once the run has ended. */
  private loss: unknown;

  static create(name: OutputName, record: OutputRecord): OutputFile {
    for (let attempt = 1; ; attempt++) {
      try {
        return new OutputFile(name, name.call ?? randomCallId(), record);
      } catch (error) {
        // A sweep may remove an empty folder just after it is made, and a random id may clash.
        const code = errorCode(error);
        const mayPass = code === 'ENOENT' || (code === 'OUTPUT_EXISTS' && name.call === undefined);
        if (!mayPass || attempt === CREATE_ATTEMPTS) throw error;
      }
    }
  }

  private constructor(name: OutputName, call: string, record: OutputRecord) {
    const { folder, isNew } = ensureSessionFolder(name, name.session);
    this.name = name;
    this.call = call;
    this.path = outputPath(name, call);
    this.madeFolder = isNew;
    const running: OutputRecord = { ...record, state: 'running', exitCode: null, owner: this.owner };
    this.record = running;
    try {
      createSidecar(this.path, running);
    } catch (error) {
      throw errorCode(error) === 'EEXIST' ? outputExistsError(this.path) : error;
    }
    try {
      this.refuseOverwrite();
      this.fd = openPrivate(this.path + PART_SUFFIX, 'exclusive');
    } catch (error) {
      removeFile(this.path + SIDECAR_SUFFIX);
      throw error;
    }
    bestEffort(() => appendToJournal(folder, running, { file: basename(this.path) }));
    const touch = () => lutimesSync(this.path + SIDECAR_SUFFIX, new Date(), new Date());
    this.heartbeat = setInterval(() => bestEffort(touch), HEARTBEAT_MS).unref();
  }

  /** What has been written. Valid until `close`. */
  get source(): ByteSource {
    // The descriptor changes if a deleted file is restored.
    const { size } = this;
    const current = () => fileSource(this.fd, size);
    return {
      size,
      readInto: (target, offset) => current().readInto(target, offset),
      get file() {
        return current().file;
      },
    };
  }

  append(bytes: Buffer): void {
    if (this.loss) return;
    try {
      writeFully(this.fd, bytes, this.size);
      this.size += bytes.length;
    } catch (error) {
      if (this.owner.role !== 'detached') throw error;
      // Its sidecar is the only way to wait for a detached run or to stop it, so only the body is given up.
      this.truncate(0);
      this.loss = error;
      bestEffort(() => this.update({ ...this.record, notes: [LOST_NOTE] }));
    }
  }

  truncate(size: number): void {
    if (this.loss) throw this.loss;
    ftruncateSync(this.fd, size);
    this.size = size;
  }

  /** Tells readers more about an output that is still running. */
  update(record: OutputRecord): void {
    this.record = record;
    replaceSidecar(this.path, { ...record, owner: this.owner });
  }

  /** Gives the output its final record and, if it can, its final name. Returns its path. It stays open for reading. */
  commit(record: OutputRecord): string {
    if (this.loss) throw this.loss;
    const { folder } = ensureSessionFolder(this.name, this.name.session);
    if (fstatSync(this.fd).nlink === 0) this.restoreDeleted();
    this.refuseOverwrite();
    // The record goes first, so that a body under its final name is never without it.
    this.update(record);
    const isRenamed = renameIfFree(this.path + PART_SUFFIX, this.path);
    bestEffort(() => appendToJournal(folder, record, { file: basename(this.path) }));
    bestEffort(() => removeFile(this.path + SEEN_SUFFIX));
    return isRenamed ? this.path : this.path + PART_SUFFIX;
  }

  /** Removes every trace, and the session's folder too if it was made for this output alone. */
  discard(): void {
    const folder = join(this.name.root, this.name.session);
    // Windows keeps a deleted file in its folder until it is closed.
    this.close();
    bestEffort(() => {
      for (const suffix of [PART_SUFFIX, SEEN_SUFFIX, SIDECAR_SUFFIX + PART_SUFFIX, SIDECAR_SUFFIX])
        removeFile(this.path + suffix);
      if (!this.madeFolder || readdirSync(folder).some((name) => name !== JOURNAL_NAME)) return;
      removeFile(join(folder, JOURNAL_NAME));
      rmdirSync(folder);
    });
  }

  close(): void {
    clearInterval(this.heartbeat);
    bestEffort(() => closeSync(this.fd));
  }

  // The sidecar keeps other spills away from the name; this notices anything else that is there.
  private refuseOverwrite(): void {
    if (lstatSync(this.path, { throwIfNoEntry: false })) throw outputExistsError(this.path);
  }

  /** The store was deleted during the run, but the open file still has every byte. */
  private restoreDeleted(): void {
    const restored = openPrivate(this.path + PART_SUFFIX, 'exclusive');
    const deleted = this.fd;
    this.fd = restored;
    try {
      for (const { bytes, offset } of lineBlocks(fileSource(deleted, this.size)))
        writeFully(restored, bytes, offset);
    } finally {
      closeSync(deleted);
    }
  }
}
