// The store keeps saved outputs as private files, `<root>/<session>/<id>.txt`, each with a *sidecar* that holds its
// record. A session's *journal* gives the order of its runs, a *ref* names an output, and a *sweep* removes old ones.
// Readers come in here; `output-file.ts` is the way in for a writer.

import { closeSync, fstatSync } from 'node:fs';
import { errorCode, errorMessage, SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { shellQuote } from '../text/format.js';
import { type ByteSource, fileSource } from '../text/source.js';
import { View } from '../text/view.js';
import { maskByPlaces, withMaskingNote } from '../trust/secrets/secrets.js';
import { isAmbientSession, refInStore } from './hints.js';
import { callOf, PART_SUFFIX } from './layout.js';
import { type OutputLocation, sweptError } from './location.js';
import type { Pointer } from './pointer.js';
import { openForReading } from './private-files.js';
import { resolveRef } from './refs.js';
import { markSeen } from './seen.js';
import { type OutputRecord, readSidecar } from './sidecar.js';
import { completeRecord, grownIndex, storedIndex, withPlaces } from './stored-record.js';

/** A saved, running or interrupted output, as it was when it was opened. It suits `excerptReply`. */
export interface StoredOutput {
  /** With its secrets masked. `unmasked(view.source)` has the exact bytes. */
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

/** `earlier` is the same output as it was opened before. While it runs, only what is new is then read. */
export function openOutput(
  location: OutputLocation,
  settings: Settings,
  earlier?: StoredOutput,
): StoredOutput {
  const { folder, file } = location;
  const finalPath = folder.pathOf(file);
  // The record is read first, so that a run that ends meanwhile is never taken for whole when it is not.
  const sidecar = readSidecar(finalPath);
  const isRunning = sidecar?.state === 'running';
  if (isRunning && !earlier) markSeen(finalPath);
  const { source, path, modifiedAtMs, close } = openBody(location, settings);
  try {
    // A secret is entered before it is written, so the places that are read after the size cover all of it.
    const latest = isRunning
      ? { ...sidecar, secrets: readSidecar(finalPath)?.secrets ?? sidecar.secrets }
      : sidecar;
    const grown = isRunning && earlier && earlier.view.source.size <= source.size ? earlier : undefined;
    const unmaskedView = new View(
      source,
      grown ? grownIndex(grown.view, source) : sidecar && storedIndex(sidecar, source.size),
    );
    const record = withPlaces(
      completeRecord(latest, unmaskedView, modifiedAtMs, grown?.record),
      source,
      settings.env,
    );
    const view = unmaskedView.over(maskByPlaces(source, record.secrets));
    const pointer = { path, ref: shellQuote(shortestRef(location, settings)), program: settings.program };
    const saved = { ...pointer, session: folder.session, call: callOf(file) };
    return { view, record: withMaskingNote(record), saved, location, modifiedAtMs, close };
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
