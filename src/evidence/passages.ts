/** Consecutive items, by position. */
export interface Passage {
  first: number;
  last: number;
}

export interface Offer {
  values: Float64Array;
  costs: Float64Array;
  /** Non-zero where an item does not directly follow the one before it. */
  breaks: Uint8Array;
  /** What each passage costs on top of its items. */
  passageCost: number;
}

const PRICE_STEPS = 11;

/**
 * The passages with the most value for about `room`. At a given price per unit of cost, one pass finds the
 * best ones exactly, so this looks for the lowest price at which they fit.
 */
export function bestPassages(offer: Offer, room: number): Passage[] {
  let best: Passage[] = [];
  let [low, high] = [-16, 1];
  for (let step = 0; step < PRICE_STEPS; step++) {
    const logPrice = (low + high) / 2;
    const { passages, cost } = passagesAt(offer, Math.exp(logPrice));
    if (cost > room) low = logPrice;
    else [high, best] = [logPrice, passages];
  }
  return best;
}

const OPENS = 1;
const CLOSES = 2;

function passagesAt({ values, costs, breaks, passageCost }: Offer, price: number) {
  const moves = new Uint8Array(values.length);
  // The best profit so far if the latest item is taken, less the best if it is left.
  let lead = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < values.length; at++) {
    const ifLeft = Math.max(lead, 0);
    const ifOpened = ifLeft - price * passageCost;
    const opens = breaks[at] !== 0 || ifOpened > lead;
    moves[at] = (opens ? OPENS : 0) | (lead > 0 ? CLOSES : 0);
    lead = (opens ? ifOpened : lead) + (values[at] as number) - price * (costs[at] as number) - ifLeft;
  }

  const passages: Passage[] = [];
  let cost = 0;
  let last = lead > 0 ? values.length - 1 : -1;
  for (let at = values.length - 1; at >= 0; at--) {
    const move = moves[at] as number;
    if (last >= 0) cost += costs[at] as number;
    if (last >= 0 && !(move & OPENS)) continue;
    if (last >= 0) {
      passages.push({ first: at, last });
      cost += passageCost;
    }
    last = move & CLOSES ? at - 1 : -1;
  }
  return { passages, cost };
}
