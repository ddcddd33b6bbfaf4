import { Cleaner } from '../text/clean.js';
import { WHOLE_LINE_BYTES } from '../text/long-line.js';
import { LF, lineBlocks } from '../text/source.js';
import type { View } from '../text/view.js';

const BLOCK_SIZES = { usualBytes: 32 * 1024, maxBytes: WHOLE_LINE_BYTES };

/** The lines `first` to `last` as they may be shown, with no budget, a batch at a time. */
export function* everyLine(view: View, first: number, last: number): Generator<string[]> {
  const cleaner = new Cleaner();
  for (let line = first; line <= last; ) {
    const end = Math.min(view.source.size, view.span(last).end + 1);
    for (const { bytes } of lineBlocks(view.source, view.span(line).start, end, BLOCK_SIZES)) {
      if (bytes.at(-1) !== LF) break;
      const lines = cleaner.clean(bytes).toString().split('\n').slice(0, -1);
      line += lines.length;
      yield lines.map((text) => view.outgoing(text));
    }
    // A line that no block holds shows its two ends. The output's last may also lack its LF.
    if (line <= last) yield [view.text(line++, WHOLE_LINE_BYTES)];
  }
}
