import { addCost, allowanceFor, type Cost } from '../../reply/cost.js';
import type { Selection } from '../selection.js';

/** The limit that lets a selection spend up to `tokens` more, within `limit`. */
export function tokensMore({ spent }: Selection, tokens: number, limit: Cost): Cost {
  const wanted = addCost(spent, allowanceFor(tokens));
  return { tokens: Math.min(wanted.tokens, limit.tokens), bytes: Math.min(wanted.bytes, limit.bytes) };
}

/** The limit that lets a selection spend a share of what `limit` leaves it. */
export function shareOfRest({ spent }: Selection, share: number, limit: Cost): Cost {
  return addCost(spent, addCost(limit, spent, -1), share);
}
