import type { ExplainedFailure } from '../../failures/failure.js';
import { addCost, type Cost, isWithin, lineCost, NO_COST } from '../../reply/cost.js';
import { remarkLine } from '../../reply/parts.js';
import { formatCount } from '../../text/format.js';
import type { Selection } from '../selection.js';
import { addEssentials, quotesOf, topLineOf } from './example.js';
import { type Group, isSure } from './groups.js';
import { listOfFiles, Wording } from './wording.js';

/** What is said of one group. */
export interface Account {
  /** Whether the example is given in its own lines, and not in a remark's words. */
  isShown: boolean;
  /** How much of a report in JSON is quoted. */
  quoteLength: number;
  /** Other failures that are given with their messages, and others still by name and place alone. */
  others: ExplainedFailure[];
  rest: ExplainedFailure[];
  /** How many of its files are named. */
  fileCount: number;
}

const TERSE_BELOW_TOKENS = 700;
const UNTOLD: Account = { isShown: false, quoteLength: 0, others: [], rest: [], fileCount: 0 };

/**
 * How much is said of each group of failures. A group's remark grows as room allows, so the remarks are only
 * paid for until `write` adds them.
 */
export class Accounts {
  readonly wording: Wording;
  /** What the selection may spend on other things. */
  limit: Cost;
  private readonly selection: Selection;
  private readonly told = new Map<Group, Account & { remarks: string[]; cost: Cost }>();

  constructor(selection: Selection, failures: readonly ExplainedFailure[], limit: Cost) {
    this.selection = selection;
    this.wording = new Wording(
      selection.view,
      failures,
      limit.tokens - selection.spent.tokens < TERSE_BELOW_TOKENS,
    );
    this.limit = limit;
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
    const quotes = quotesOf(group.example, account.quoteLength);
    const remarks = [this.remarkOn(group, account, quotes.length > 0), ...quotes].filter(Boolean);
    const cost = remarks.reduce(
      (sum, text) => addCost(sum, lineCost(remarkLine(this.selection.view.outgoing(text)))),
      NO_COST,
    );
    const limit = addCost(addCost(this.limit, before?.cost ?? NO_COST), cost, -1);
    if (!isWithin(this.selection.spent, limit)) return false;
    if (change.isShown && !addEssentials(this.selection, group.example, limit)) return false;
    this.told.set(group, { ...account, remarks, cost });
    this.limit = limit;
    return true;
  }

  /** A remark stands above its example. Those without one stand together, above `lineAfter`. */
  write(lineAfter: number): void {
    for (const [{ example }, { isShown, remarks }] of this.told)
      for (const text of remarks) this.selection.addRemark(isShown ? topLineOf(example) : lineAfter, text);
  }

  /** `27 failures like this one, in a.py (18) and b.py (9); also test_tax (a.py:12), test_sum (a.py:30)` */
  private remarkOn(group: Group, account: Account, isQuoted: boolean): string {
    const { example, members } = group;
    const { wording } = this;
    const { others, rest, fileCount } = account;
    const isInOwnWords = isQuoted || (account.isShown && !example.evidence.quote);
    if (members.length === 1) return isInOwnWords ? '' : `failed: ${wording.describe(example)}`;
    const allFiles = fileCount > 0 ? wording.filesOf(members) : [];
    if (wording.isTerse && !isInOwnWords && others.length + rest.length === 0)
      return `${formatCount(members.length)}× ${wording.describe(example)}`;
    const files = allFiles.length === 1 ? 'one file' : listOfFiles(allFiles, fileCount);
    const where = files && `, in ${files}`;
    const size = `${formatCount(members.length)} failures`;
    const opening = isInOwnWords
      ? `${size}${isSure(group) ? ' like this one' : ', of which this is one'}${where}`
      : `${size}${where}${where && ','} ${isSure(group) ? 'like' : 'with'} ${wording.describe(example)}`;
    const named = [
      ...others.map((failure, at) => wording.describe(failure, others[at - 1] ?? example)),
      ...wording.list(rest, example),
    ];
    if (named.length === 0) return opening;
    return `${opening}; ${others.length + rest.length + 1 < members.length ? 'among them' : 'the others:'} ${named.join('; ')}`;
  }
}
