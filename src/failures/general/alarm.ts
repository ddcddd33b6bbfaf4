import {
  CHATTER,
  COMPARISON,
  ERROR_WORD,
  EXIT,
  LIBRARY,
  LOCATION,
  LOGGED,
  PASS,
  RED,
  RULE,
  SIGN_OFF,
  TROUBLE,
  VERDICT,
  WARNING,
} from './signals.js';

/** Strongest first. */
const RAISING: [trait: number, alarm: number][] = [
  [EXIT, 1.3],
  [VERDICT, 1],
  [ERROR_WORD, 0.5],
  [LOCATION, 0.35],
  [TROUBLE, 0.3],
  [RED, 0.25],
  [COMPARISON, 0.1],
  [RULE, 0.05],
];
const CALMING: [trait: number, factor: number][] = [
  [PASS, 0.03],
  [SIGN_OFF, 0.2],
  [CHATTER, 0.3],
  [WARNING, 0.4],
  [LOGGED, 0.6],
];
/** Signals overlap, so all but the strongest count for a part. */
const FURTHER_SIGNAL_SHARE = 0.3;
const LIBRARY_FACTOR = 0.3;

const known = new Map<number, number>();

/** How strongly traits point at a failure: 0 for not at all, 1 or more for a line that declares one. */
export function alarmOf(traits: number): number {
  let alarm = known.get(traits);
  if (alarm !== undefined) return alarm;
  alarm = 0;
  for (const [trait, weight] of RAISING)
    if (traits & trait) alarm += alarm === 0 ? weight : weight * FURTHER_SIGNAL_SHARE;
  for (const [trait, factor] of CALMING) if (traits & trait) alarm *= factor;
  if ((traits & (LIBRARY | VERDICT)) === LIBRARY) alarm *= LIBRARY_FACTOR;
  known.set(traits, alarm);
  return alarm;
}
