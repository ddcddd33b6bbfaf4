import { alarmOf } from '../../failures/general/alarm.js';
import { type FailureBlock, keyLinesOf } from '../../failures/general/blocks.js';
import { followsOn, type Line } from '../../failures/general/lines.js';
import { CHATTER, EXIT, PASS } from '../../failures/general/signals.js';

/** What an earlier, passing run of the same command says of a line: it was seen, or how much its being new means, up to 1. */
export type Precedent = (line: Line) => 'seen' | number;

/** Fitted to real failed builds with `npm run score`. */
export const WEIGHTS = {
  // A line's own alarm.
  repeatPenalty: 1.3,
  earlyShare: 0.7,
  halfwayLines: 60,
  newSincePass: 0.6,
  seenInPass: 0.4,
  // The share of alarm that reaches the next line, downwards or upwards.
  downInBlock: 0.965,
  down: 0.85,
  up: 0.88,
  upFromExit: 0.93,
  upFromEnd: 0.9,
  downFromExit: 0.4,
  // Where it starts from, besides the lines themselves.
  exit: 1.6,
  end: 0.5,
  keyLine: 0.9,
  distinct: 0.7,
  distinctPenalty: 0.15,
  // A line's worth, from the alarm that reaches it.
  overlap: 0.18,
  inBlock: 1.6,
  routinePenalty: 0.19,
  chatter: 0.8,
  exactRepeat: 0.2,
  contrast: 1.25,
  length: 0.4,
};

/** What ranking knows of each line besides its traits. */
interface Context {
  lines: readonly Line[];
  /** The logarithm of how many lines look like it. */
  routine: Float64Array;
  /** 1 for the lines of a block after its head. */
  inBlock: Uint8Array;
  /** Near 1 at the end of the output, and falling with the amount of news after the line. */
  lateness: Float64Array;
}

/** How much each line is worth showing. A line is worth its own alarm, and what spreads to it from others. */
export function rankLines(
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
  precedent?: Precedent,
): Float64Array {
  const context = contextOf(lines, blocks);
  const alarms = ownAlarms(context, precedent);
  const fromAbove = spreadDown(context, alarms);
  raiseKeyLines(context, blocks, alarms, fromAbove);
  const fromBelow = spreadUp(context, alarms);

  const values = alarms.map((_, at) => {
    const { text, traits, indent } = lines[at] as Line;
    if (indent < 0) return 0;
    let value = blend(fromAbove[at] as number, fromBelow[at] as number);
    value *= context.inBlock[at]
      ? WEIGHTS.inBlock
      : 1 / (1 + WEIGHTS.routinePenalty * (context.routine[at] as number));
    if (traits & CHATTER) value *= WEIGHTS.chatter;
    // A long line says more, though not as much more as it costs.
    return value ** WEIGHTS.contrast * (Math.min(text.length + 10, 200) / 200) ** WEIGHTS.length;
  });
  discountExactRepeats(lines, values);
  return values;
}

function contextOf(lines: readonly Line[], blocks: readonly FailureBlock[]): Context {
  const counts = new Map<number, number>();
  for (const { fingerprint } of lines) counts.set(fingerprint, (counts.get(fingerprint) ?? 0) + 1);
  const routine = new Float64Array(lines.length);
  const lateness = new Float64Array(lines.length);
  for (let at = lines.length - 1, news = 0; at >= 0; at--) {
    const { indent, fingerprint, traits } = lines[at] as Line;
    if (indent < 0) continue;
    const count = counts.get(fingerprint) as number;
    routine[at] = Math.log(count);
    lateness[at] = 1 / (1 + news / WEIGHTS.halfwayLines);
    if (!(traits & PASS)) news += 1 / count;
  }
  const inBlock = new Uint8Array(lines.length);
  for (const { head, last } of blocks) inBlock.fill(1, head + 1, last + 1);
  return { lines, routine, inBlock, lateness };
}

function ownAlarms(context: Context, precedent?: Precedent): Float64Array {
  const { lines, routine } = context;
  const seenKinds = new Map<string, number>();
  return routine.map((_, at) => {
    const line = lines[at] as Line;
    if (line.indent < 0) return 0;
    let alarm = alarmOf(line.traits);
    if (!(line.traits & PASS)) {
      const history = precedent?.(line);
      if (history === 'seen') alarm *= WEIGHTS.seenInPass;
      else if (history) alarm += history * WEIGHTS.newSincePass;
    }
    // The first of a kind is often the cause of the rest.
    const repeats = line.kind === '' ? 0 : (seenKinds.get(line.kind) ?? 0);
    seenKinds.set(line.kind, repeats + 1);
    return (alarm * positionOf(context, at)) / (1 + WEIGHTS.repeatPenalty * repeats);
  });
}

/** An early error may be from a step that was allowed to fail. */
function positionOf({ lateness }: Context, at: number): number {
  return WEIGHTS.earlyShare + (1 - WEIGHTS.earlyShare) * (lateness[at] as number);
}

function spreadDown(context: Context, alarms: Float64Array): Float64Array {
  const { lines, inBlock } = context;
  let carried = 0;
  return alarms.map((alarm, at) => {
    if (!followsOn(lines, at)) carried = 0;
    if ((lines[at] as Line).indent >= 0) carried *= inBlock[at] ? WEIGHTS.downInBlock : WEIGHTS.down;
    const reached = blend(carried, alarm);
    // What follows a step's end is the clean-up.
    carried = (lines[at] as Line).traits & EXIT ? reached * WEIGHTS.downFromExit : reached;
    return reached;
  });
}

function spreadUp(context: Context, alarms: Float64Array): Float64Array {
  const { lines } = context;
  const spread = new Float64Array(lines.length);
  let fromAlarm = 0;
  let fromExit = 0;
  let fromEnd = WEIGHTS.end;
  for (let at = lines.length - 1; at >= 0; at--) {
    const { indent, traits } = lines[at] as Line;
    const alarm = alarms[at] as number;
    if (indent >= 0) {
      fromAlarm = Math.max(fromAlarm * WEIGHTS.up, alarm);
      fromExit = Math.max(fromExit * WEIGHTS.upFromExit, traits & EXIT ? alarm * WEIGHTS.exit : 0);
      fromEnd *= WEIGHTS.upFromEnd;
    }
    spread[at] = Math.max(fromAlarm, fromExit, fromEnd);
    if (!followsOn(lines, at)) fromAlarm = fromExit = fromEnd = 0;
  }
  return spread;
}

/** Failures of one kind may still be different failures, so each keeps enough to be named and placed. */
function raiseKeyLines(
  context: Context,
  blocks: readonly FailureBlock[],
  alarms: Float64Array,
  spread: Float64Array,
): void {
  const { lines } = context;
  const seenKinds = new Map<string, number>();
  for (const block of blocks) {
    const { kind, traits } = lines[block.head] as Line;
    const repeats = seenKinds.get(kind) ?? 0;
    seenKinds.set(kind, repeats + 1);
    const asDistinct =
      (WEIGHTS.distinct * alarmOf(traits) * positionOf(context, block.head)) /
      (1 + WEIGHTS.distinctPenalty * repeats);
    const floor = Math.max(alarms[block.head] as number, block.last > block.head ? asDistinct : 0);
    for (const at of keyLinesOf(lines, block)) {
      // The lines after the head get their bonus for being in a block later.
      const bonus = at <= block.head && block.last > block.head ? WEIGHTS.inBlock : 1;
      spread[at] = Math.max(spread[at] as number, floor * WEIGHTS.keyLine * bonus);
    }
  }
}

function blend(one: number, other: number): number {
  return Math.max(one, other) + WEIGHTS.overlap * Math.min(one, other);
}

function discountExactRepeats(lines: readonly Line[], values: Float64Array): void {
  const bestByText = new Map<string, number>();
  lines.forEach(({ text }, at) => {
    const rival = bestByText.get(text);
    const isBest = rival === undefined || (values[at] as number) > (values[rival] as number);
    if (isBest) bestByText.set(text, at);
    if (rival !== undefined) (values[isBest ? rival : at] as number) *= WEIGHTS.exactRepeat;
  });
}
