import { addCost, allowanceFor, type Cost, isWithin, lineCost } from '../../reply/cost.js';
import type { Selection } from '../selection.js';

const WORDS_ROUND_LIST = allowanceFor(20);

/** The limit that lets a selection spend up to `tokens` more, within `limit`. */
export function tokensMore({ spent }: Selection, tokens: number, limit: Cost): Cost {
  const wanted = addCost(spent, allowanceFor(tokens));
  return { tokens: Math.min(wanted.tokens, limit.tokens), bytes: Math.min(wanted.bytes, limit.bytes) };
}

/** The limit that lets a selection spend a share of what `limit` leaves it. */
export function shareOfRest({ spent }: Selection, share: number, limit: Cost): Cost {
  return addCost(spent, addCost(limit, spent, -1), share);
}

/** How many items of a list fit in `room`, beside the words round them. */
export function countThatFit(items: readonly string[], room: Cost): number {
  let spent = WORDS_ROUND_LIST;
  const tooMany = items.findIndex((item) => {
    // The line's end stands in for the comma, and the brackets of each row add a little.
    spent = addCost(spent, lineCost(` ${item}`), 1.06);
    return !isWithin(spent, room);
  });
  return tooMany < 0 ? items.length : tooMany;
}
