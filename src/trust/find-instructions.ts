import { isAscii } from 'node:buffer';
import { countNewlines } from '../text/line-index.js';
import type { Span } from '../text/long-line.js';
import { StemSearch } from '../text/stem-search.js';
import {
  INSTRUCTION,
  INSTRUCTION_STEMS,
  KINDS,
  MAX_INSTRUCTION_BYTES,
  STEM_EDGES,
} from './instruction-patterns.js';

const STEMS = new StemSearch(INSTRUCTION_STEMS, STEM_EDGES);
/** Characters without width, as their UTF-8 reads in Latin-1. */
const ZERO_WIDTH = [...'\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad'].map((character) =>
  Buffer.from(character).toString('latin1'),
);

/** The first places in cleaned text that read like instructions to a model, by the newlines before each. */
export function* findInstructions(
  cleaned: Buffer,
  limit: number,
): Generator<{ newlines: number; kind: string }> {
  const bytes = withoutZeroWidth(cleaned);
  let found = 0;
  for (const { start, end } of roundStems(bytes)) {
    for (const match of bytes.toString('latin1', start, end).matchAll(INSTRUCTION)) {
      // At a cut, half a word would pass for a whole one. A real match holds a stem, so it is never there.
      if (
        (match.index === 0 && start > 0) ||
        (start + match.index + match[0].length === end && end < bytes.length)
      )
        continue;
      const kind = KINDS[match.slice(1).findIndex(Boolean)] as string;
      yield { newlines: countNewlines(bytes, 0, start + match.index), kind };
      if (++found === limit) return;
    }
  }
}

function withoutZeroWidth(bytes: Buffer): Buffer {
  const present = isAscii(bytes)
    ? []
    : ZERO_WIDTH.filter((character) => bytes.includes(character, 0, 'latin1'));
  if (present.length === 0) return bytes;
  return Buffer.from(bytes.toString('latin1').replace(new RegExp(present.join('|'), 'g'), ''), 'latin1');
}

/** The pattern is ten times slower than the search for its stems, so it sees only the text round them. */
function roundStems(bytes: Buffer): Span[] {
  const spans: Span[] = [];
  for (const at of STEMS.find(bytes)) {
    const start = Math.max(0, at - MAX_INSTRUCTION_BYTES);
    const end = Math.min(bytes.length, at + MAX_INSTRUCTION_BYTES);
    const previous = spans.at(-1);
    if (previous && start <= previous.end) previous.end = end;
    else spans.push({ start, end });
  }
  return spans;
}
