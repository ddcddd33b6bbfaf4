// The ranking serves output that no format explains. A line is worth its own alarm, and what spreads to it.
import type { LineRange } from '../../failures/failure.js';
import { type FailureBlock, keyLinesOf } from '../../failures/general/blocks.js';
import { followsOn, type Line } from '../../failures/general/lines.js';
import { CHATTER, EXIT, PASS } from '../../failures/general/signals.js';
import { type Stage, stagesOf } from '../../failures/general/steps.js';
import { WEIGHTS, type Weights } from './weights.js';

/** What an earlier, passing run of the same command says of a line: it was seen, or how much its being new means, up to 1. */
export type Precedent = (line: Line) => 'seen' | number;

/** What is known besides the lines themselves. */
export interface Leads {
  precedent?: Precedent;
  /** The report of the first failure that a format has read. */
  focus?: LineRange;
}

const IN_FOCUS = 0.3;
const NEW_SINCE_PASS = 0.6;
const SEEN_IN_PASS = 0.4;

/** What ranking knows of each line besides its traits. */
interface Context {
  lines: readonly Line[];
  weights: Weights;
  stages: Stage[];
  /** The logarithm of how many lines look like it. */
  routine: Float64Array;
  /** 1 for the lines of a block after its head. */
  inBlock: Uint8Array;
  /** 1 at the end of the output, and less the more news follows: an early step may have been allowed to fail. */
  lateness: Float64Array;
}

/** How much each line is worth showing. About 1 for a line that declares a failure. */
export function rankLines(
  lines: readonly Line[],
  blocks: readonly FailureBlock[],
  leads: Leads = {},
  weights = WEIGHTS,
): Float64Array {
  const context = contextOf(lines, blocks, weights);
  const alarms = ownAlarms(context, leads);
  const fromAbove = spreadDown(context, alarms);
  raiseKeyLines(context, blocks, alarms, fromAbove);
  const fromBelow = spreadUp(context, alarms);
  const stageShares = {
    unknown: 1,
    failed: 1,
    script: 0,
    passed: weights.passedStep,
    'clean-up': weights.cleanUp,
  };

  const values = alarms.map((_, at) => {
    const { text, traits, indent } = lines[at] as Line;
    if (indent < 0) return 0;
    let value = blend(fromAbove[at] as number, fromBelow[at] as number, weights);
    value *= context.inBlock[at]
      ? weights.inBlock
      : 1 / (1 + weights.routinePenalty * (context.routine[at] as number));
    value *= stageShares[context.stages[at] as Stage];
    if (traits & CHATTER) value *= weights.chatter;
    if (traits & PASS) value *= weights.passedTest;
    // A long line says more, though not as much more as it costs.
    return value ** weights.contrast * (Math.min(text.length + 10, 200) / 200) ** weights.length;
  });
  discountExactRepeats(context, values);
  return values;
}

function contextOf(lines: readonly Line[], blocks: readonly FailureBlock[], weights: Weights): Context {
  const stages = stagesOf(lines);
  const counts = new Map<number, number>();
  for (const { fingerprint } of lines) counts.set(fingerprint, (counts.get(fingerprint) ?? 0) + 1);
  const routine = new Float64Array(lines.length);
  const lateness = new Float64Array(lines.length);
  for (let at = lines.length - 1, news = 0; at >= 0; at--) {
    const { indent, fingerprint, traits } = lines[at] as Line;
    if (indent < 0) continue;
    const count = counts.get(fingerprint) as number;
    routine[at] = Math.log(count);
    lateness[at] = weights.earlyShare + (1 - weights.earlyShare) / (1 + news / weights.halfwayLines);
    if (!(traits & PASS) && stages[at] !== 'clean-up') news += 1 / count;
  }
  const inBlock = new Uint8Array(lines.length);
  for (const { head, last } of blocks) inBlock.fill(1, head + 1, last + 1);
  return { lines, weights, stages, routine, inBlock, lateness };
}

function ownAlarms({ lines, weights, stages, lateness }: Context, { precedent, focus }: Leads): Float64Array {
  const seenKinds = new Map<string, number>();
  return lateness.map((share, at) => {
    const line = lines[at] as Line;
    if (line.indent < 0 || stages[at] === 'script') return 0;
    let alarm = line.alarm;
    if (focus && line.number >= focus.first && line.number <= focus.last) alarm += IN_FOCUS;
    const history = line.traits & PASS ? undefined : precedent?.(line);
    if (history === 'seen') alarm *= SEEN_IN_PASS;
    else if (history) alarm += history * NEW_SINCE_PASS;
    if (line.kind === '') return alarm * share;
    // The first of a kind is often the cause of the rest.
    const repeats = seenKinds.get(line.kind) ?? 0;
    seenKinds.set(line.kind, repeats + 1);
    return (alarm * share) / (1 + weights.repeatPenalty * repeats);
  });
}

function spreadDown({ lines, weights, inBlock }: Context, alarms: Float64Array): Float64Array {
  let carried = 0;
  return alarms.map((alarm, at) => {
    const { indent, traits } = lines[at] as Line;
    if (!followsOn(lines, at)) carried = 0;
    if (indent >= 0) carried *= inBlock[at] ? weights.downInBlock : weights.down;
    if (traits & PASS) carried *= weights.acrossPass;
    carried = blend(carried, alarm, weights);
    return carried;
  });
}

function spreadUp({ lines, weights, stages }: Context, alarms: Float64Array): Float64Array {
  const spread = new Float64Array(lines.length);
  let fromAlarm = 0;
  let fromExit = 0;
  let fromEnd = weights.end;
  for (let at = lines.length - 1; at >= 0; at--) {
    const { indent, traits } = lines[at] as Line;
    const alarm = alarms[at] as number;
    if (indent >= 0) {
      const share = traits & PASS ? weights.acrossPass : 1;
      fromAlarm = Math.max(fromAlarm * share * weights.up, alarm);
      fromExit = Math.max(fromExit * share * weights.upFromExit, traits & EXIT ? alarm * weights.exit : 0);
      fromEnd *= weights.upFromEnd;
    }
    if (stages[at] === 'failed' && stages[at + 1] === 'clean-up') fromEnd = weights.end;
    spread[at] = Math.max(fromAlarm, fromExit, fromEnd);
    if (!followsOn(lines, at)) fromAlarm = fromExit = fromEnd = 0;
  }
  return spread;
}

/** Failures of one kind may still be different failures, so each keeps enough to be named and placed. */
function raiseKeyLines(
  { lines, weights, lateness }: Context,
  blocks: readonly FailureBlock[],
  alarms: Float64Array,
  spread: Float64Array,
): void {
  const seenKinds = new Map<string, number>();
  for (const block of blocks) {
    const { kind, alarm } = lines[block.head] as Line;
    const repeats = seenKinds.get(kind) ?? 0;
    seenKinds.set(kind, repeats + 1);
    const asDistinct =
      (weights.distinct * alarm * (lateness[block.head] as number)) / (1 + weights.distinctPenalty * repeats);
    const floor = Math.max(alarms[block.head] as number, block.last > block.head ? asDistinct : 0);
    for (const at of keyLinesOf(lines, block)) {
      // The lines after the head get their bonus for being in a block later.
      const bonus = at <= block.head && block.last > block.head ? weights.inBlock : 1;
      spread[at] = Math.max(spread[at] as number, floor * bonus);
    }
  }
}

function blend(one: number, other: number, { overlap }: Weights): number {
  return Math.max(one, other) + overlap * Math.min(one, other);
}

/** A line says little the second time, and nothing the third, as in the frames of a runaway recursion. */
function discountExactRepeats({ lines, weights }: Context, values: Float64Array): void {
  const alike = new Map<string, number[]>();
  lines.forEach(({ text, indent }, at) => {
    if (indent >= 0 && !alike.get(text)?.push(at)) alike.set(text, [at]);
  });
  for (const places of alike.values()) {
    if (places.length === 1) continue;
    places.sort((a, b) => (values[b] as number) - (values[a] as number));
    for (let repeats = 1; repeats < places.length; repeats++)
      (values[places[repeats] as number] as number) *= weights.exactRepeat / repeats ** 2;
  }
}
