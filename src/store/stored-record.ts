import { UNKNOWN_OUTCOME } from '../outcome.js';
import { oneLine } from '../text/format.js';
import { INDEX_STRIDE_BYTES, indexLines, type LineIndex } from '../text/line-index.js';
import type { ByteSource } from '../text/source.js';
import type { View } from '../text/view.js';
import { withScan } from '../trust/scan.js';
import type { SecretSpan } from '../trust/secrets/mask.js';
import { watchForSecrets } from '../trust/secrets/secrets.js';
import type { OutputRecord } from './sidecar.js';

// A sidecar may be missing, older than this release, or that of a run that never ended. Readers make up for that here.

const MAX_NOTES = 4;
const MAX_NOTE_LENGTH = 300;
const NO_SIDECAR_NOTE = 'Its record is missing or corrupt, so it is treated as untrusted.';

/** Undefined if there is none, or if the body has been changed since. */
export function storedIndex({ lineIndex, bytes, lines }: OutputRecord, size: number): LineIndex | undefined {
  if (bytes !== size || lineIndex?.length !== Math.ceil(size / INDEX_STRIDE_BYTES)) return undefined;
  const newlines = lineIndex.reduce((sum, count) => sum + count, 0);
  return lines === newlines || lines === newlines + 1 ? lineIndex : undefined;
}

export function grownIndex(earlier: View, source: ByteSource): LineIndex {
  return indexLines(source, earlier.index.slice(0, Math.floor(earlier.source.size / INDEX_STRIDE_BYTES)));
}

/** With `earlier`, its scan stands. */
export function completeRecord(
  sidecar: OutputRecord | undefined,
  view: View,
  modifiedAtMs: number,
  earlier?: OutputRecord,
): OutputRecord {
  const stored = sidecar ?? {
    ...UNKNOWN_OUTCOME,
    startedAtMs: Math.floor(modifiedAtMs),
    notes: [NO_SIDECAR_NOTE],
  };
  const notes = stored.notes?.slice(0, MAX_NOTES).map((note) => oneLine(note, MAX_NOTE_LENGTH));
  const record: OutputRecord = { ...stored, notes };
  if (earlier) {
    const { imperativePatternsPresent, imperativeFindings } = earlier;
    return { ...record, imperativePatternsPresent, imperativeFindings };
  }
  // The scan's result is stored at the end, with the size.
  return record.bytes === undefined
    ? withScan(record, view, { isPartial: record.state === 'running' })
    : record;
}

/** If the recorder did not look for secrets, the reader does, with what it knows itself. */
export function withPlaces(
  record: OutputRecord,
  source: ByteSource,
  env: NodeJS.ProcessEnv,
): OutputRecord & { secrets: SecretSpan[] } {
  if (record.secrets) return { ...record, secrets: record.secrets };
  const { command, watcher } = watchForSecrets(record.command, env);
  return { ...record, command, secrets: watcher.watchFrom(source, 0).places };
}
