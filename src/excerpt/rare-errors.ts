import { findBlocks } from '../failures/general/blocks.js';
import { type Line, readLines } from '../failures/general/lines.js';
import { findSightings } from '../failures/general/sightings.js';
import { declaresFailure } from '../failures/general/signals.js';
import { addCost, NO_COST } from '../reply/cost.js';
import { formatSize } from '../text/format.js';
import type { Span } from '../text/long-line.js';
import type { View } from '../text/view.js';
import { repeatNote } from './ranking/repeats.js';
import type { Selection } from './selection.js';

const ROOM_SHARE = 0.15;
const LINE_SHARE = 0.06;
const MAX_KINDS = 12;
const DETAIL_LINES = 4;
/** A kind of line that is commoner than this is part of the output's routine. */
const RARE_SHARE = 0.05;
/** Searching takes as long as capturing, which a command that succeeded should not pay without limit. */
const SEARCHED_HEAD_BYTES = 32 * 1024 * 1024;
const SEARCHED_TAIL_BYTES = 96 * 1024 * 1024;

/** For a command that succeeded: adds one line of each rare kind of error, the rarest first. Returns the first. */
export function addRareErrors(selection: Selection): number | undefined {
  const { view } = selection;
  if (view.lineCount === 0 || quotesOtherText(view)) return undefined;
  const spans = searchedSpans(view.source.size);
  const { byKind, countedAll } = findSightings(view.source, spans, 1);
  const rare = [...byKind.values()]
    .filter(
      ({ traits, count }) => declaresFailure(traits) && count <= Math.max(1, view.lineCount * RARE_SHARE),
    )
    .sort((a, b) => a.count - b.count)
    .slice(0, MAX_KINDS)
    .map(({ offsets, count }) => ({ count, lines: reportAt(view, view.lineAt(offsets[0] as number)) }));

  const limit = addCost(selection.spent, selection.room, ROOM_SHARE);
  const add = ({ number }: Line) =>
    selection.add(number, addCost(NO_COST, selection.room, LINE_SHARE), limit);
  const shown = rare.filter(({ lines }) => lines[0] && add(lines[0]));
  for (const { lines, count } of shown) {
    const { number, text } = lines[0] as Line;
    if (count > 1)
      selection.addNote(number, repeatNote(text, count, countedAll && spans.length === 1), limit);
  }
  if (spans.length > 1)
    selection.addNote(
      0,
      `only the first ${formatSize(SEARCHED_HEAD_BYTES)} and the last ${formatSize(SEARCHED_TAIL_BYTES)} were searched for errors`,
    );
  for (const { lines } of shown) lines.every(add);
  return shown[0]?.lines[0]?.number;
}

function searchedSpans(size: number): Span[] {
  if (size <= SEARCHED_HEAD_BYTES + SEARCHED_TAIL_BYTES) return [{ start: 0, end: size }];
  return [
    { start: 0, end: SEARCHED_HEAD_BYTES },
    { start: size - SEARCHED_TAIL_BYTES, end: size },
  ];
}

/** The error at `line`, with the start of its details. */
function reportAt(view: View, line: number): Line[] {
  const lines: Line[] = [];
  readLines(view, line, Math.min(view.lineCount, line + DETAIL_LINES), lines);
  const [block] = findBlocks(lines);
  return lines.slice(0, block?.head === 0 ? block.last + 1 : 1);
}

const PROBES = 4;
const PROBE_LINES = 25;
const QUOTED_SHARE = 0.25;
const DIFF_HEADER = /^(?:diff -|@@ -\d|commit [\da-f]{40})/;
const CODE_OR_LISTING =
  /(?:[;{]|^\s*[)}\]]+,?)$|^\s*(?:def|class|import|return|if|for|func|fn|const|let|#include|\/\/|\/?\*) |^\s*[\w.]+ :?= |^[\w@./-]*\w\.[a-z]\w*(?:$|:\d+:(?!\d+: ))|^[-dl][-rwxst]{9}/;

/** In a diff, a listing or source code, an error word is only text. */
function quotesOtherText(view: View): boolean {
  const texts: string[] = [];
  for (let probe = 0; probe < PROBES; probe++) {
    const first = 1 + Math.floor((view.lineCount * probe) / PROBES);
    for (let line = first; line < first + PROBE_LINES && line <= view.lineCount; line++)
      texts.push(view.text(line, 200));
  }
  const written = texts.filter((text) => text.trim() !== '');
  return (
    written.some((text) => DIFF_HEADER.test(text)) ||
    written.filter((text) => CODE_OR_LISTING.test(text)).length > written.length * QUOTED_SHARE
  );
}
