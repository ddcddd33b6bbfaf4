import type { Settings } from '../../settings/settings.js';
import type { OutputRecord } from '../../store/sidecar.js';
import { countNewlines } from '../../text/line-index.js';
import { LF } from '../../text/source.js';
import {
  type OutputChunk,
  placeFields,
  type Recording,
  type Reply,
  recordFields,
  withFailures,
} from '../reply.js';

/** An output that is shown whole. `shown` is `output` itself, unless that needed an envelope. */
export interface FittedOutput {
  output: Buffer;
  shown: Buffer;
  record: OutputRecord;
  /** The producer's own. The record's are for excerpts. */
  notes?: string[];
  /** Default: all of it came on stdout. */
  chunks?: OutputChunk[];
  saved?: Recording['saved'];
}

export function fittedReply(fitted: FittedOutput, settings: Settings): Reply {
  const { output, shown, record, notes = [], saved, chunks = [{ stream: 'stdout', bytes: output }] } = fitted;
  const lines = countNewlines(output) + (output.length > 0 && output.at(-1) !== LF ? 1 : 0);
  const reply = {
    spilled: false,
    ...recordFields(record),
    ...placeFields(saved, settings),
    text: shown.toString(),
    bytes: output.length,
    lines,
    shownLines: lines,
    omittedLines: 0,
    binary: false,
    parts: [],
    notes,
    ...(shown === output && { chunks }),
  };
  return withFailures(reply, output);
}
