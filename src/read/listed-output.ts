import { type Outcome, UNKNOWN_OUTCOME } from '../outcome.js';
import { outgoingFilter } from '../reply/outgoing.js';
import type { Settings } from '../settings/settings.js';
import { isAmbientSession, refInStore } from '../store/hints.js';
import { callOf, PART_SUFFIX } from '../store/layout.js';
import type { DatedOutput } from '../store/location.js';
import { markSeen } from '../store/seen.js';
import { fileStats } from '../store/session-folder.js';
import { readSidecar } from '../store/sidecar.js';
import { oneLine } from '../text/format.js';
import type { Provenance } from '../trust/provenance.js';
import { maskStoredCommand } from '../trust/secrets/secrets.js';

const MAX_COMMAND_LENGTH = 200;

export interface ListedOutput
  extends Outcome,
    Pick<Provenance, 'producerTrustClass' | 'imperativePatternsPresent'> {
  /** A ref for it in this store. */
  id: string;
  session: string;
  call: string;
  path: string;
  /** On one line, and shortened. */
  command?: string;
  modifiedAtMs: number;
  bytes: number;
  /** Null while it is unfinished, or if its record is lost. */
  lines: number | null;
}

/** Undefined if the file turns out not to be spill's. */
export function describeOutput(
  { folder, file, modifiedAtMs, bytes }: DatedOutput,
  settings: Settings,
): ListedOutput | undefined {
  const path = folder.pathOf(file);
  const record = readSidecar(path);
  if (!record && !folder.owns(file)) return undefined;
  if (record?.state === 'running') markSeen(path);
  // The first release stored commands as they were typed.
  const maskedCommand = (command: string) =>
    record?.secrets ? command : maskStoredCommand(command, settings.env);
  const { state, exitCode, signal, durationMs } = record ?? UNKNOWN_OUTCOME;
  return {
    id: refInStore(
      folder.session,
      file,
      folder.session === settings.session && isAmbientSession(folder.session, settings),
    ),
    session: folder.session,
    call: callOf(file),
    path: fileStats(path) ? path : path + PART_SUFFIX,
    command:
      record?.command && outgoingFilter(record)(oneLine(maskedCommand(record.command), MAX_COMMAND_LENGTH)),
    state,
    exitCode,
    signal,
    durationMs,
    modifiedAtMs: Math.floor(modifiedAtMs),
    bytes,
    lines: record?.lines ?? null,
    producerTrustClass: record?.producerTrustClass,
    imperativePatternsPresent: record?.imperativePatternsPresent,
  };
}
