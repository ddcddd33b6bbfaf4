import type { SensitivityTier, TrustClass } from '../../trust/provenance.js';

export interface WriteRequest {
  /** The agent's run, which is a session of the store. */
  runId: string;
  toolCallId: string;
  /** Without the dot, such as `txt` or `json`. */
  extension: string;
  body: string | Uint8Array;
  sensitivityTier?: SensitivityTier | (string & {});
  /** Left out, the output reads back as untrusted. */
  producerTrustClass?: TrustClass;
  /** Anything that JSON can hold. */
  producerSource?: unknown;
  /** The whole-body scan's result. Absent when that is unknown. */
  imperativePatternsPresent?: boolean;
}

/** Where tool results that do not fit are kept. A host may bring its own. */
export interface SpillWriter {
  /** For the host's read-only sandbox list. */
  readonly artifactRoot: string;
  write(request: WriteRequest): Promise<{ path: string; bytes: number }>;
  /** Removes one run. */
  clear?(runId: string): Promise<void>;
  /** Removes the runs that have been idle for `ttlMs`, and resolves to their number. */
  sweep?(ttlMs: number): Promise<number>;
}

export type RunStatus = 'completed' | 'failed' | 'aborted' | 'awaiting_approval';

/** A run that may be resumed keeps its files, so that the pointers in its conversation still work. */
export function shouldClearRun(status: RunStatus): boolean {
  return status === 'completed' || status === 'failed';
}

/** Call when an agent's run ends. Resolves to whether its files were cleared. */
export async function endRun(writer: SpillWriter, runId: string, status: RunStatus): Promise<boolean> {
  if (!shouldClearRun(status) || !writer.clear) return false;
  await writer.clear(runId);
  return true;
}
