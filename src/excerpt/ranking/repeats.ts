import type { FailureBlock } from '../../failures/general/blocks.js';
import type { Line } from '../../failures/general/lines.js';
import type { Sample } from '../../failures/general/sample.js';
import { declaresFailure, MAX_JUDGED_LENGTH } from '../../failures/general/signals.js';
import { parseLocation } from '../../failures/location.js';
import { groupBy } from '../../group-by.js';
import { addCost, type Cost } from '../../reply/cost.js';
import { cleanText } from '../../text/clean.js';
import { formatCount, oneLine } from '../../text/format.js';
import { readBytes } from '../../text/source.js';
import { countedFiles } from '../failing/files.js';
import { countThatFit } from '../failing/limits.js';
import { fileRows } from '../failing/remarks.js';
import type { Selection } from '../selection.js';

const FLOOD_COUNT = 25;
/** Where a command died without a word, its last lines are the only lead, however alike they are. */
const KEPT_OF_ENDING = 10;
const KEPT_OF_FLOOD = 3;
const MIN_NOTED_COUNT = 5;
const MAX_NOTES = 3;
const QUOTE_LENGTH = 48;
/** A kind as short as `FAILED` or `1)` says nothing of what recurs. */
const MIN_TELLING_LENGTH = 12;

/** Takes all worth from a flood of near-identical failures, but for its first few. */
export function foldFloods(
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
  values: Float64Array,
): void {
  const alike = groupBy(blocks, (block) => {
    // The second line counts too, since many different failures open with the same words.
    const second = block.last > block.head ? (lines[block.head + 1] as Line).fingerprint : 0;
    return (lines[block.head] as Line).fingerprint ^ (second >>> 1);
  });
  const floods = [...alike.values()].filter((group) => group.length >= FLOOD_COUNT);
  for (const { head, last } of floods.flatMap((group) => group.slice(KEPT_OF_FLOOD)))
    values.fill(0, head, last + 1);
  foldDumps(lines, values);
}

/** The same for a dump within a failure: a long run of lines of one shape, none of which declares anything. */
function foldDumps(lines: readonly Line[], values: Float64Array): void {
  for (let first = 0, end = 1; end <= lines.length; end++) {
    const { fingerprint, traits } = lines[first] as Line;
    if (lines[end]?.fingerprint === fingerprint) continue;
    const keptAtEnd = end === lines.length ? KEPT_OF_ENDING : 1;
    if (end - first >= FLOOD_COUNT && !declaresFailure(traits))
      values.fill(0, first + KEPT_OF_FLOOD, Math.max(0, end - keptAtEnd));
    first = end;
  }
}

/** An error that is shown, and that recurs in lines that are not. */
interface Repeat {
  count: number;
  shown: Line[];
  inTail: Line[];
}

/** The commonest of the chosen errors. */
function repeatsOf(selection: Selection, { lines, tailStart, earlier }: Sample): [string, Repeat][] {
  const kinds = new Map<string, Repeat>();
  for (const line of lines) {
    if (!declaresFailure(line.traits) || line.kind.length < MIN_TELLING_LENGTH) continue;
    const kind = kinds.get(line.kind) ?? { count: earlier.get(line.kind)?.count ?? 0, shown: [], inTail: [] };
    kinds.set(line.kind, kind);
    if (line.number >= tailStart) {
      kind.count++;
      kind.inTail.push(line);
    }
    if (selection.has(line.number)) kind.shown.push(line);
  }
  return [...kinds]
    .filter(
      ([, { count, shown }]) => shown.length > 0 && count >= Math.max(MIN_NOTED_COUNT, shown.length * 2),
    )
    .sort(([, a], [, b]) => b.count - a.count)
    .slice(0, MAX_NOTES);
}

/** Says how often the commonest of the chosen errors occur in the whole output. */
export function noteRepeats(selection: Selection, sample: Sample, limit: Cost): void {
  for (const [, { count, shown }] of repeatsOf(selection, sample))
    selection.addNote(
      (shown[0] as Line).number,
      repeatNote((shown[0] as Line).text, count, sample.countedAll),
      limit,
    );
}

/** Where one error floods many files, names the files. */
export function listFloodFiles(selection: Selection, sample: Sample, limit: Cost): void {
  const { source } = selection.view;
  const textAt = (offset: number) =>
    cleanText(readBytes(source, offset, offset + MAX_JUDGED_LENGTH)).split('\n', 1)[0] as string;
  for (const [kind, repeat] of repeatsOf(selection, sample)) {
    const { text, number } = repeat.shown[0] as Line;
    if (repeat.count < FLOOD_COUNT || !parseLocation(text)) continue;
    const texts = [
      ...(sample.earlier.get(kind)?.offsets ?? []).map(textAt),
      ...repeat.inTail.map((line) => line.text),
    ];
    const items = countedFiles(texts.flatMap((each) => parseLocation(each)?.file ?? []));
    if (items.length <= KEPT_OF_FLOOD) continue;
    const count = countThatFit(items, addCost(limit, selection.spent, -1));
    if (count === 0) continue;
    const rows = [`${formatCount(texts.length)} errors like the next are`, ...fileRows(items, count)];
    rows.every((row) => selection.addRemark(number, row, limit));
  }
}

function repeatNote(text: string, count: number, isExact: boolean): string {
  const errorWordAt = text.search(/\b(?:err|fail|fatal)/i);
  const fromErrorWord =
    text.length - errorWordAt < 2 * MIN_TELLING_LENGTH ? text : text.slice(Math.max(0, errorWordAt));
  return `${isExact ? '' : 'at least '}${formatCount(count)} in all like "${oneLine(fromErrorWord, QUOTE_LENGTH)}"`;
}
