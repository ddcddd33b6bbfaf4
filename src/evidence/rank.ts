import { alarmOf } from './alarm.js';
import type { Block } from './blocks.js';
import { followsOn, type Line } from './lines.js';
import { CHATTER, COMPARISON, EXIT, LIBRARY, LOCATION, PASS, VERDICT } from './signals.js';

/** What an earlier, passing run of the same command says of a line: it was seen, or how much its being new means, up to 1. */
export type Precedent = (line: Line) => 'seen' | number;

export const WEIGHTS = {
  // A line's own alarm.
  unique: 0.02,
  repeatPenalty: 1.6,
  earlyShare: 0.5,
  halfwayLines: 60,
  newSincePass: 0.6,
  seenInPass: 0.4,
  // The share of alarm that reaches the next line, downwards or upwards.
  downInBlock: 0.95,
  down: 0.88,
  up: 0.88,
  upFromExit: 0.9,
  upFromEnd: 0.9,
  acrossPass: 0.4,
  routineDrag: 0.09,
  // Where it starts from, besides the lines themselves.
  exit: 1.6,
  end: 0.5,
  keyLine: 0.9,
  // A line's worth, from the alarm that reaches it.
  overlap: 0.12,
  own: 0.2,
  background: 0.05,
  inBlock: 1.6,
  routinePenalty: 0.19,
  libraryFrame: 0.6,
  chatter: 0.8,
  exactRepeat: 0.2,
  contrast: 1.25,
  length: 0.4,
};
const KEY_LINES_PER_BLOCK = 6;
const LOCATIONS_PER_BLOCK = 2;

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
  blocks: readonly Block[],
  precedent?: Precedent,
): Float64Array {
  const context = contextOf(lines, blocks);
  const alarms = ownAlarms(context, precedent);
  const fromAbove = spreadDown(context, alarms);
  for (const block of blocks)
    raiseKeyLines(lines, block, (alarms[block.head] as number) * WEIGHTS.keyLine, fromAbove);
  const fromBelow = spreadUp(context, alarms);

  const values = alarms.map((alarm, at) => {
    const { text, traits, indent } = lines[at] as Line;
    if (indent < 0) return 0;
    let value = blend(fromAbove[at] as number, fromBelow[at] as number);
    value += WEIGHTS.own * alarm + WEIGHTS.background * (context.lateness[at] as number);
    value *= context.inBlock[at]
      ? WEIGHTS.inBlock
      : 1 / (1 + WEIGHTS.routinePenalty * (context.routine[at] as number));
    if ((traits & (LIBRARY | VERDICT)) === LIBRARY) value *= WEIGHTS.libraryFrame;
    if (traits & CHATTER) value *= WEIGHTS.chatter;
    // A long line says more, though not as much more as it costs.
    return value ** WEIGHTS.contrast * (Math.min(text.length + 10, 200) / 200) ** WEIGHTS.length;
  });
  discountExactRepeats(lines, values);
  return values;
}

function contextOf(lines: readonly Line[], blocks: readonly Block[]): Context {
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

function ownAlarms({ lines, routine, lateness }: Context, precedent?: Precedent): Float64Array {
  const seenKinds = new Map<string, number>();
  return routine.map((commonness, at) => {
    const line = lines[at] as Line;
    if (line.indent < 0) return 0;
    let alarm = alarmOf(line.traits);
    if (!(line.traits & PASS)) {
      const history = precedent?.(line);
      if (commonness === 0) alarm += WEIGHTS.unique;
      if (history === 'seen') alarm *= WEIGHTS.seenInPass;
      else if (history) alarm += history * WEIGHTS.newSincePass;
    }
    // The first of a kind is often the cause of the rest.
    const repeats = line.kind === '' ? 0 : (seenKinds.get(line.kind) ?? 0);
    seenKinds.set(line.kind, repeats + 1);
    const position = WEIGHTS.earlyShare + (1 - WEIGHTS.earlyShare) * (lateness[at] as number);
    return (alarm * position) / (1 + WEIGHTS.repeatPenalty * repeats);
  });
}

/** The share of alarm that gets past a line. Passing tests and routine lines end a failure's surroundings. */
function permeability({ lines, routine, inBlock }: Context, at: number): number {
  if ((lines[at] as Line).traits & PASS) return WEIGHTS.acrossPass;
  return inBlock[at] ? 1 : 1 / (1 + WEIGHTS.routineDrag * (routine[at] as number));
}

function spreadDown(context: Context, alarms: Float64Array): Float64Array {
  const { lines, inBlock } = context;
  let carried = 0;
  return alarms.map((alarm, at) => {
    if (!followsOn(lines, at)) carried = 0;
    if ((lines[at] as Line).indent >= 0)
      carried *= permeability(context, at) * (inBlock[at] ? WEIGHTS.downInBlock : WEIGHTS.down);
    carried = blend(carried, alarm);
    return carried;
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
      const share = permeability(context, at);
      fromAlarm = Math.max(fromAlarm * share * WEIGHTS.up, alarm);
      fromExit = Math.max(fromExit * share * WEIGHTS.upFromExit, traits & EXIT ? alarm * WEIGHTS.exit : 0);
      fromEnd *= WEIGHTS.upFromEnd;
    }
    spread[at] = Math.max(fromAlarm, fromExit, fromEnd);
    if (!followsOn(lines, at)) fromAlarm = fromExit = fromEnd = 0;
  }
  return spread;
}

/** However long a block is, its title, messages, values and first frames in the user's code matter. */
function raiseKeyLines(lines: readonly Line[], block: Block, floor: number, spread: Float64Array): void {
  const keys = block.title === undefined ? [] : [block.title];
  let locations = 0;
  for (let at = block.head + 1; at <= block.last; at++) {
    const { traits } = lines[at] as Line;
    const isOwnLocation = (traits & (LOCATION | LIBRARY)) === LOCATION;
    const isMessage = traits & VERDICT || (traits & COMPARISON && keys.length < KEY_LINES_PER_BLOCK);
    if (isMessage || (isOwnLocation && locations++ < LOCATIONS_PER_BLOCK)) keys.push(at);
  }
  for (const at of keys) spread[at] = Math.max(spread[at] as number, floor);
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
