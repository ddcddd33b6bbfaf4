import type { Span } from '../../text/long-line.js';
import { LF } from '../../text/source.js';
import { StemSearch } from '../../text/stem-search.js';
import { spellingsOf } from './mend.js';

const STEM_BYTES = 5;
/** Clears the bit that tells a letter's case. */
const CASELESS = 0xdf;

interface Clue<Owner> {
  bytes: Buffer;
  owners: Owner[];
}

/** A span of a block's bytes, and the owners of the clues in it. */
export interface CluedLine<Owner> extends Span {
  owners: Owner[];
}

/** Finds the lines that hold any of many clues, in one pass over raw bytes that decodes nothing. */
export class ClueSearch<Owner extends { clues: string[] }> {
  private readonly byKey = new Map<number, Clue<Owner>[]>();
  private readonly stems: StemSearch;

  constructor(owners: Owner[]) {
    const byText = new Map<string, Owner[]>();
    for (const owner of owners)
      for (const text of owner.clues.flatMap(spellingsOf))
        if (!byText.get(text)?.push(owner)) byText.set(text, [owner]);
    const stems: Buffer[] = [];
    byText.forEach((sharers, text) => {
      const bytes = Buffer.from(text);
      // Without its case bit, no byte is one of a stem's wildcards either.
      for (let at = 0; at < bytes.length; at++) (bytes[at] as number) &= CASELESS;
      const clue = { bytes, owners: sharers };
      if (!this.byKey.get(keyAt(bytes, 0))?.push(clue)) this.byKey.set(keyAt(bytes, 0), [clue]);
      stems.push(bytes.subarray(0, STEM_BYTES));
    });
    this.stems = new StemSearch(stems, '');
  }

  /** In order. */
  linesIn(bytes: Buffer): CluedLine<Owner>[] {
    const offsets = this.stems.find(bytes);
    const lines: CluedLine<Owner>[] = [];
    let line: CluedLine<Owner> = { start: 0, end: -1, owners: [] };
    // Iterators are slow until V8 has optimised a loop, and most outputs end before it has.
    for (let index = 0; index < offsets.length; index++) {
      const at = offsets[index] as number;
      const clues = this.byKey.get(keyAt(bytes, at));
      for (let next = 0; clues && next < clues.length; next++) {
        const clue = clues[next] as Clue<Owner>;
        if (!standsAt(bytes, at, clue.bytes)) continue;
        if (at > line.end) {
          line = lineAround(bytes, at, clue.owners);
          lines.push(line);
        } else if (line.owners !== clue.owners) line.owners = withMore(line.owners, clue.owners);
      }
    }
    return lines;
  }
}

function lineAround<Owner>(bytes: Buffer, at: number, owners: Owner[]): CluedLine<Owner> {
  const end = bytes.indexOf(LF, at);
  return {
    start: at === 0 ? 0 : bytes.lastIndexOf(LF, at - 1) + 1,
    end: end < 0 ? bytes.length : end,
    owners,
  };
}

function withMore<Owner>(owners: Owner[], more: Owner[]): Owner[] {
  const added = more.filter((owner) => !owners.includes(owner));
  return added.length > 0 ? owners.concat(added) : owners;
}

/** Three bytes tell most clues apart, and make a small integer. */
function keyAt(bytes: Buffer, at: number): number {
  if (at + STEM_BYTES > bytes.length) return -1;
  const word = (bytes[at] as number) | ((bytes[at + 2] as number) << 8) | ((bytes[at + 4] as number) << 16);
  return word & 0xdfdfdf;
}

function standsAt(bytes: Buffer, start: number, clue: Buffer): boolean {
  if (start + clue.length > bytes.length) return false;
  for (let at = clue.length - 1; at >= 0; at--)
    if (((bytes[start + at] as number) & CASELESS) !== clue[at]) return false;
  return true;
}
