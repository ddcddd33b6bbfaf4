import { findingsOf, publicFailure } from '../excerpt/findings.js';
import { type FailureList, listFailures } from '../read/failure-list.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { parseCount, type Quantity } from '../settings/quantities.js';
import { resolveSettings } from '../settings/settings.js';
import { openRef } from '../store/stored-output.js';
import { type StoredReply, storedReply } from './stored-reply.js';

export interface FailuresOptions extends FrameOptions {
  /** Passes over this many failures. */
  skip?: Quantity;
}

export interface FailuresResult extends StoredReply, FailureList {}

/** A page of a stored output's failures, grouped by kind. With no ref, of the session's latest run. */
export async function failures(ref?: string, options: FailuresOptions = {}): Promise<FailuresResult> {
  const settings = resolveSettings(options);
  const skip = parseCount('skip', options.skip ?? 0, 0);
  const output = openRef(ref, settings);
  try {
    const frame = new OutputFrame(output, settings, options);
    const findings = findingsOf(output.view, output.record);
    const all = findings.failures.map((failure) => publicFailure(failure, frame.view));
    const page = listFailures(all, findings.failureCount, skip, frame);
    return { ...storedReply(output, frame), ...page };
  } finally {
    output.close();
  }
}
