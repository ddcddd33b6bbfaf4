import type { OutputFile } from '../../store/output-file.js';
import type { OutputRecord } from '../../store/sidecar.js';
import type { LineCounter } from '../../text/line-index.js';
import { bufferSource } from '../../text/source.js';
import { View } from '../../text/view.js';
import { withMaskingNote } from '../../trust/secrets/secrets.js';
import type { MemoryWindow } from '../memory-window.js';
import type { Recording } from '../reply.js';
import type { Inspection } from './inspection.js';
import { keepTrueEnd } from './over-cap.js';
import type { SavedCopy } from './saved-copy.js';
import type { StreamRanges } from './stream-ranges.js';

/** All that a recorder has gathered of an output. */
export interface Gathered {
  counter: LineCounter;
  memory: MemoryWindow;
  streams: StreamRanges;
  copy: SavedCopy;
  inspection: Inspection;
}

/** Completes the saved file, for the reply to be made from. If there is none, what memory holds takes its place. */
export function keep(gathered: Gathered, ended: OutputRecord): Recording {
  const { copy } = gathered;
  const { file } = copy;
  const kept = (file && copy.guard(() => commit(file, gathered, ended))) ?? fromMemory(gathered, ended);
  return { ...kept, record: withMaskingNote(kept.record) };
}

function commit(file: OutputFile, gathered: Gathered, ended: OutputRecord): Recording {
  const { counter, memory, streams, copy, inspection } = gathered;
  const capped = file.size < counter.bytes ? keepTrueEnd(file, memory, counter) : undefined;
  const { index, lineCount } = capped?.view ?? counter;
  const sized: OutputRecord = {
    ...ended,
    bytes: file.size,
    lines: lineCount,
    lineIndex: index,
    cutAtLine: capped?.cutAtLine,
    stderrRanges: streams.stderrRanges(capped?.cutAtByte ?? file.size),
    notes: [...(ended.notes ?? []), ...(capped ? [capped.note] : [])],
  };
  // A reply makes thousands of small reads, which memory answers sooner.
  const source = !capped && memory.head.length === file.size ? bufferSource(memory.head) : file.source;
  const { view, record } = inspection.conclude(new View(source, index), sized, {
    cutAtByte: capped?.cutAtByte,
  });
  const path = file.commit(record);
  const { pointer } = copy;
  return { view, record, saved: pointer && { ...pointer, path } };
}

function fromMemory(
  { counter, memory, streams, copy, inspection }: Gathered,
  ended: OutputRecord,
): Recording {
  copy.forgo(ended, 'failed');
  const { view, unsavedMiddle } = memory.view(counter.newlines);
  const cutAtByte = unsavedMiddle && memory.head.length;
  const record: OutputRecord = {
    ...ended,
    stderrRanges: streams.stderrRanges(cutAtByte ?? view.source.size),
    notes: [...(ended.notes ?? []), copy.unsavedNote as string],
  };
  return {
    ...inspection.conclude(view, record, { cutAtByte, isPartial: Boolean(unsavedMiddle) }),
    unsavedMiddle,
  };
}
