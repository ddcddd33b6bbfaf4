import { Cleaner } from './clean.js';
import { BLOCK_BYTES, lineBlocks } from './source.js';
import type { View } from './view.js';

/** Small blocks make strings that die young. */
const BLOCK_SIZES = { usualBytes: 48 * 1024, maxBytes: BLOCK_BYTES };

/** Visits the cleaned lines in order, and stops with false when `visit` does. A huge line comes as its start. */
export function everyLine(view: View, visit: (text: string, line: number) => boolean): boolean {
  const cleaner = new Cleaner();
  let line = 0;
  let midLine = false;
  for (const { bytes } of lineBlocks(view.source, 0, view.source.size, BLOCK_SIZES)) {
    const texts = cleaner.clean(bytes).toString().split('\n');
    const endsLine = texts.length > 1 && texts.at(-1) === '';
    if (endsLine) texts.pop();
    for (const text of midLine ? texts.slice(1) : texts) if (!visit(text, ++line)) return false;
    midLine = !endsLine;
  }
  return true;
}

/** A copy that does not keep the whole block that it was cut from in memory. */
export function detached(text: string): string {
  // V8 copies a joined string's parts when it is first cut.
  return ` ${text}`.slice(1);
}
