import { addCost, type Cost, isWithin, lineCost, NO_COST } from '../../reply/cost.js';
import { remarkLine } from '../../reply/parts.js';
import type { Selection } from '../selection.js';
import { addEssentials, shownRangeOf } from './example.js';
import type { Group } from './groups.js';
import { type Account, remarksOn } from './remarks.js';
import { type Reported, Wording } from './wording.js';

const TERSE_BELOW_TOKENS = 700;
const UNTOLD: Account = { isShown: false, quoteLength: 0, others: [], rest: [], fileCount: 0 };

/**
 * How much is said of each group of failures. A group's remarks grow as room allows, so they are only
 * paid for until `write` adds them.
 */
export class Accounts {
  readonly wording: Wording;
  /** What the selection may spend on other things. */
  limit: Cost;
  private readonly selection: Selection;
  private readonly told = new Map<Group, Account & { above: string[]; below: string[]; cost: Cost }>();
  private readonly costs = new Map<string, Cost>();

  constructor(selection: Selection, reported: Reported, limit: Cost) {
    this.selection = selection;
    this.limit = limit;
    this.wording = new Wording(selection.view, reported, this.left.tokens < TERSE_BELOW_TOKENS);
  }

  get left(): Cost {
    return addCost(this.limit, this.selection.spent, -1);
  }

  of(group: Group): Account | undefined {
    return this.told.get(group);
  }

  /** Changes what is said of a group, if there is room. `isShown` adds the example's name, message and place. */
  tell(group: Group, change: Partial<Account> = {}): boolean {
    const before = this.told.get(group);
    const account = { ...UNTOLD, ...before, ...change };
    const { above, below } = remarksOn(group, account, this.wording);
    const cost = [...above, ...below].reduce((sum, text) => addCost(sum, this.costOf(text)), NO_COST);
    const limit = addCost(addCost(this.limit, before?.cost ?? NO_COST), cost, -1);
    if (!isWithin(this.selection.spent, limit)) return false;
    if (change.isShown && !addEssentials(this.selection, group.example, limit)) return false;
    this.told.set(group, { ...account, above, below, cost });
    this.limit = limit;
    return true;
  }

  /** Remarks stand round their example. Those without one stand together, above `lineAfter`. */
  write(lineAfter: number): void {
    const placed = [...this.told].map(([{ example }, account]) => ({
      ...account,
      ...((account.isShown && shownRangeOf(this.selection, example)) || {
        first: lineAfter,
        last: lineAfter - 1,
      }),
    }));
    for (const { first, last, above, below } of placed.sort((a, b) => a.first - b.first)) {
      for (const text of above) this.selection.addRemark(first, text);
      for (const text of below) this.selection.addRemark(last + 1, text);
    }
  }

  private costOf(remark: string): Cost {
    const cost = this.costs.get(remark) ?? lineCost(remarkLine(this.selection.view.outgoing(remark)));
    this.costs.set(remark, cost);
    return cost;
  }
}
