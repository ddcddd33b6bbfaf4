/** Consecutive items, by position. */
export interface Passage {
  first: number;
  last: number;
}

export interface PricedItems {
  values: Float64Array;
  costs: Float64Array;
  /** Non-zero where an item does not directly follow the one before it. */
  breaks: Uint8Array;
  /** What each passage costs on top of its items. */
  passageCost: number;
}

const PRICE_STEPS = 11;
/** Near enough to stop looking. */
const FULL_SHARE = 0.98;

/**
 * The passages that are worth more than `minPrice` for each unit of their cost. At a given price, one pass finds
 * the best ones exactly. If they cost more than `room`, this looks for the lowest price at which they fit.
 */
export function bestPassages(items: PricedItems, room: number, minPrice = 1e-7): Passage[] {
  const atMinPrice = buyAt(items, minPrice);
  if (atMinPrice.cost <= room) return passagesOf(atMinPrice);
  let best: Purchase | undefined;
  let [low, high] = [Math.log(minPrice), 1];
  for (let step = 0; step < PRICE_STEPS && (best?.cost ?? 0) < room * FULL_SHARE; step++) {
    const logPrice = (low + high) / 2;
    const purchase = buyAt(items, Math.exp(logPrice));
    if (purchase.cost > room) low = logPrice;
    else [high, best] = [logPrice, purchase];
  }
  return best ? passagesOf(best) : [];
}

interface Purchase {
  /** For each item, and one past the last: whether it `OPENS` a passage, and whether one `CLOSES` before it. */
  moves: Uint8Array;
  cost: number;
}

const OPENS = 1;
const CLOSES = 2;

function buyAt({ values, costs, breaks, passageCost }: PricedItems, price: number): Purchase {
  const moves = new Uint8Array(values.length + 1);
  const openingPrice = price * passageCost;
  // The best profit so far if the latest item is taken, less the best if it is left; and the costs of both.
  let lead = Number.NEGATIVE_INFINITY;
  let costIfTaken = 0;
  let costIfLeft = 0;
  for (let at = 0; at < values.length; at++) {
    let move = 0;
    if (lead > 0) {
      move = CLOSES;
      lead = 0;
      costIfLeft = costIfTaken;
    }
    if (breaks[at] !== 0 || lead < -openingPrice) {
      move |= OPENS;
      lead = -openingPrice;
      costIfTaken = costIfLeft + passageCost;
    }
    const cost = costs[at] as number;
    moves[at] = move;
    lead += (values[at] as number) - price * cost;
    costIfTaken += cost;
  }
  moves[values.length] = lead > 0 ? CLOSES : 0;
  return { moves, cost: lead > 0 ? costIfTaken : costIfLeft };
}

function passagesOf({ moves }: Purchase): Passage[] {
  const passages: Passage[] = [];
  let last = -1;
  for (let at = moves.length - 1; at >= 0; at--) {
    const move = moves[at] as number;
    if (last >= 0 && !(move & OPENS)) continue;
    if (last >= 0) passages.push({ first: at, last });
    last = move & CLOSES ? at - 1 : -1;
  }
  return passages;
}
