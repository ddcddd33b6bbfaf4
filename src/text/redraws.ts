import { readBytes } from './source.js';
import type { View } from './view.js';

const SAMPLE_BYTES = 4096;

/** Why a log whose lines end in CR alone shows next to nothing: it looks like one line, redrawn. */
export function carriageReturnNote(view: View): string | undefined {
  if (view.lineCount > 1) return undefined;
  if (!/[^\r]\r+[^\r\n]/.test(readBytes(view.source, 0, SAMPLE_BYTES).toString('latin1'))) return undefined;
  return "The only line ends are carriage returns (CR), which read as one redrawn line. To see every frame, pipe it through `tr '\\r' '\\n'`.";
}
