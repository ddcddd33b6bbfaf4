// The store keeps saved outputs as private files, `<root>/<session>/<id>.txt`, each with a *sidecar* that holds its
// record. A session's *journal* gives the order of its runs, a *ref* names an output, and a *sweep* removes old ones.
// Readers come in here; `output-file.ts` is the way in for a writer.

import { closeSync, fstatSync } from 'node:fs';
import { errorCode, errorMessage, SpillError } from '../errors.js';
import { UNKNOWN_OUTCOME } from '../outcome.js';
import type { Settings } from '../settings/settings.js';
import { oneLine, shellQuote } from '../text/format.js';
import { INDEX_STRIDE_BYTES } from '../text/line-index.js';
import { type ByteSource, fileSource } from '../text/source.js';
import { View } from '../text/view.js';
import { withScan } from '../trust/scan.js';
import { isAmbientSession, refInStore } from './hints.js';
import { callOf, PART_SUFFIX } from './layout.js';
import { type OutputLocation, sweptError } from './location.js';
import type { Pointer } from './pointer.js';
import { openForReading } from './private-files.js';
import { resolveRef } from './refs.js';
import { markSeen } from './seen.js';
import { type OutputRecord, readSidecar } from './sidecar.js';

const MAX_NOTES = 4;
const MAX_NOTE_LENGTH = 300;
const NO_SIDECAR_NOTE = 'Its record is missing or corrupt, so it is treated as untrusted.';

/** A saved, running or interrupted output, as it was when it was opened. It suits `excerptReply`. */
export interface StoredOutput {
  view: View;
  record: OutputRecord;
  /** `path` is the body's as it is now, with `.part` if it is unfinished. */
  saved: Pointer & { session: string; call: string };
  location: OutputLocation;
  modifiedAtMs: number;
  close(): void;
}

/** Opens the output that a ref names. The caller closes it. */
export function openRef(ref: string | undefined, settings: Settings, realTool?: string): StoredOutput {
  return openOutput(resolveRef(ref, settings, realTool), settings);
}

export function openOutput(location: OutputLocation, settings: Settings): StoredOutput {
  const { folder, file } = location;
  // The record is read first, so that a run that ends meanwhile is never taken for whole when it is not.
  const sidecar = readSidecar(folder.pathOf(file));
  if (sidecar?.state === 'running') markSeen(folder.pathOf(file));
  const { source, path, modifiedAtMs, close } = openBody(location, settings);
  try {
    const view = new View(source, sidecar && storedIndex(sidecar, source.size));
    const record = completeRecord(sidecar, view, modifiedAtMs);
    const pointer = { path, ref: shellQuote(shortestRef(location, settings)), program: settings.program };
    const saved = { ...pointer, session: folder.session, call: callOf(file) };
    return { view, record, saved, location, modifiedAtMs, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Only the bytes, which needs no line index. The caller closes it. */
export function openBody(
  { folder, file }: OutputLocation,
  settings: Settings,
): Pick<StoredOutput, 'modifiedAtMs' | 'close'> & { source: ByteSource; path: string } {
  const finalPath = folder.pathOf(file);
  // The last try is for a run that ends between the first two.
  for (const path of [finalPath, finalPath + PART_SUFFIX, finalPath]) {
    const fd = openIfThere(path);
    if (fd === undefined) continue;
    const stats = fstatSync(fd);
    if (stats.isFile())
      return {
        source: fileSource(fd, stats.size),
        path,
        modifiedAtMs: stats.mtimeMs,
        close: () => closeSync(fd),
      };
    closeSync(fd);
  }
  throw sweptError(finalPath, settings);
}

function openIfThere(path: string): number | undefined {
  try {
    return openForReading(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new SpillError('UNREADABLE_FILE', `${errorMessage(error)}. Check the file's owner and mode.`);
  }
}

/** The shortest ref that resolves with no `--dir` or `--session`. */
function shortestRef({ folder, file }: OutputLocation, settings: Settings): string {
  if (!settings.rootIsAmbient || folder.root !== settings.root) return folder.pathOf(file);
  return refInStore(folder.session, file, isAmbientSession(folder.session, settings));
}

/** Undefined if there is none, or if the body has been changed since. */
function storedIndex({ lineIndex, bytes, lines }: OutputRecord, size: number): OutputRecord['lineIndex'] {
  if (bytes !== size || lineIndex?.length !== Math.ceil(size / INDEX_STRIDE_BYTES)) return undefined;
  const newlines = lineIndex.reduce((sum, count) => sum + count, 0);
  return lines === newlines || lines === newlines + 1 ? lineIndex : undefined;
}

function completeRecord(sidecar: OutputRecord | undefined, view: View, modifiedAtMs: number): OutputRecord {
  const record = sidecar ?? {
    ...UNKNOWN_OUTCOME,
    startedAtMs: Math.floor(modifiedAtMs),
    notes: [NO_SIDECAR_NOTE],
  };
  const notes = record.notes?.slice(0, MAX_NOTES).map((note) => oneLine(note, MAX_NOTE_LENGTH));
  // The writer scans at the end, so a record without a size has had no scan.
  const scanned =
    record.bytes === undefined ? withScan(record, view, { isPartial: record.state === 'running' }) : record;
  return { ...scanned, notes };
}
