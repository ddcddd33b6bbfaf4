import { countNewlines } from '../../text/line-index.js';
import { lineBlocks } from '../../text/source.js';
import { StemSearch } from '../../text/stem-search.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import { spellingsOf } from './mend.js';

const STEM_BYTES = 5;
/** Clears the bit that tells a letter's case. */
const CASELESS = 0xdf;

interface Clue<Owner> {
  bytes: Buffer;
  owner: Owner;
}

/** Finds the lines that hold any of many clues, in one pass over raw bytes that decodes nothing. */
export class ClueSearch<Owner extends { clues: string[] }> {
  private readonly byKey = new Map<number, Clue<Owner>[]>();
  private readonly stems: StemSearch;

  constructor(owners: Owner[]) {
    const stems: Buffer[] = [];
    for (const owner of owners) {
      for (const text of owner.clues.flatMap(spellingsOf)) {
        const bytes = Buffer.from(text);
        const key = keyAt(bytes, 0);
        this.byKey.set(key, [...(this.byKey.get(key) ?? []), { bytes, owner }]);
        // Without its case bit, no byte is one of the wildcards of a stem.
        stems.push(Buffer.from(bytes.subarray(0, STEM_BYTES).map((byte) => byte & CASELESS)));
      }
    }
    this.stems = new StemSearch(stems, '');
  }

  /** Visits in the order of the output. A line comes again for each clue in it. */
  run(view: View, range: LineRange, visit: (line: number, owner: Owner) => void): void {
    const start = view.span(range.first).start;
    const end = Math.min(view.source.size, view.span(range.last).end + 1);
    for (const { bytes, offset } of lineBlocks(view.source, start, end)) {
      let line = 0;
      let countedTo = 0;
      for (const at of this.stems.find(bytes)) {
        const clues = this.byKey.get(keyAt(bytes, at));
        if (!clues) continue;
        for (const clue of clues) {
          if (!standsAt(bytes, at, clue.bytes)) continue;
          line = line === 0 ? view.lineAt(offset + at) : line + countNewlines(bytes, countedTo, at);
          countedTo = at;
          visit(line, clue.owner);
        }
      }
    }
  }
}

/** Three bytes tell most clues apart, and make a small integer. */
function keyAt(bytes: Buffer, at: number): number {
  const word = (bytes[at] as number) | ((bytes[at + 2] as number) << 8) | ((bytes[at + 4] as number) << 16);
  return word & 0xdfdfdf;
}

function standsAt(bytes: Buffer, start: number, clue: Buffer): boolean {
  if (start + clue.length > bytes.length) return false;
  for (let at = clue.length - 1; at >= 0; at--)
    if ((((bytes[start + at] as number) ^ (clue[at] as number)) & CASELESS) !== 0) return false;
  return true;
}
