import type { OutputFile } from '../../store/output-file.js';
import { formatCount, formatSize, pluralize } from '../../text/format.js';
import { INDEX_STRIDE_BYTES, indexLines, type LineCounter } from '../../text/line-index.js';
import { LF, readBytes } from '../../text/source.js';
import { View } from '../../text/view.js';
import type { MemoryWindow } from '../memory-window.js';

const TAIL_SHARE = 1 / 4;
const MARKER_ROOM_BYTES = 100;

/** Rewrites the end of a file that reached its cap, so that it stays within it and has the output's true end. */
export function keepTrueEnd(
  file: OutputFile,
  memory: MemoryWindow,
  counter: LineCounter,
): { view: View; cutAtByte: number; cutAtLine: number; note: string } {
  const capBytes = file.size;
  const roughTail = memory.tail(Math.floor(capBytes * TAIL_SHARE));
  const tail = roughTail.subarray(roughTail.subarray(0, roughTail.length / 2).indexOf(LF) + 1);

  const roughCut = capBytes - roughTail.length - MARKER_ROOM_BYTES;
  const beforeCut = readBytes(file.source, roughCut - roughTail.length, roughCut);
  const lastNewline = beforeCut.lastIndexOf(LF);
  const cut = lastNewline < 0 ? roughCut : roughCut - beforeCut.length + lastNewline + 1;

  const droppedBytes = counter.bytes - cut - tail.length;
  const marker = `${lastNewline < 0 ? '\n' : ''}[spill: ${formatCount(droppedBytes)} bytes were dropped here]\n`;
  file.truncate(cut);
  file.append(Buffer.concat([Buffer.from(marker), tail]));

  const view = new View(
    file.source,
    indexLines(file.source, counter.index.slice(0, Math.floor(cut / INDEX_STRIDE_BYTES))),
  );
  const written = `${pluralize(counter.lineCount, 'line')}, ~${formatSize(counter.bytes)}`;
  const cutAtLine = view.lineAt(cut + 1);
  const dropped = `~${formatSize(droppedBytes)} were dropped at line ${cutAtLine}`;
  return {
    view,
    cutAtByte: cut,
    cutAtLine,
    note: `The output had ${written}, over the ${formatSize(capBytes)} cap on one file (--max-file); ${dropped}.`,
  };
}
