import { recordFields } from '../capture/reply.js';
import type { Outcome } from '../outcome.js';
import type { OutputFrame } from '../read/output-frame.js';
import type { StoredOutput } from '../store/stored-output.js';
import { isBinary } from '../text/binary.js';
import type { Provenance } from '../trust/provenance.js';

/** What every answer from a stored output holds. */
export interface StoredReply extends Outcome, Provenance {
  /** The whole reply, within the budget. */
  text: string;
  /** The shell line that gives the next page, or null after the last. */
  next: string | null;
  path: string;
  session: string;
  call: string;
  command?: string;
  totalLines: number;
  totalBytes: number;
  binary: boolean;
  notes: string[];
}

export function storedFields({
  record,
  saved,
  view,
}: StoredOutput): Omit<StoredReply, 'text' | 'next' | 'binary' | 'notes'> {
  const { path, session, call } = saved;
  return {
    path,
    session,
    call,
    ...recordFields(record),
    totalLines: view.lineCount,
    totalBytes: view.source.size,
  };
}

export function storedReply(
  output: StoredOutput,
  { notes }: OutputFrame,
): Omit<StoredReply, 'text' | 'next'> {
  return { ...storedFields(output), binary: isBinary(output.view.source), notes };
}
