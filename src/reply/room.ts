import { addCost, type Cost, isWithin, lineCost, NO_COST } from './cost.js';

/** What is left of a reply's budget. */
export class Room {
  left: Cost;

  /** `frame` is the text of spill's own lines, at their widest. */
  constructor(allowance: Cost, frame: string) {
    this.left = addCost(allowance, lineCost(frame.slice(0, -1)), -1);
  }

  /** Pays for a line, if it fits. */
  take(text: string): boolean {
    if (text.length > this.left.bytes) return false;
    const cost = lineCost(text);
    if (!isWithin(cost, this.left)) return false;
    this.left = addCost(this.left, cost, -1);
    return true;
  }

  /** Lets `spend` have no more than a share of what is left. */
  lending<T>(share: number, spend: () => T): T {
    const heldBack = addCost(NO_COST, this.left, 1 - share);
    this.left = addCost(this.left, heldBack, -1);
    const result = spend();
    this.left = addCost(this.left, heldBack);
    return result;
  }
}
