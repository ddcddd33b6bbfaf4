import type { ExplainedFailure } from '../../failures/failure.js';
import { ERROR_WORD, traitsOf, VERDICT } from '../../failures/general/signals.js';
import { addCost, allowanceFor, type Cost, isWithin, lineCost, NO_COST } from '../../reply/cost.js';
import { remarkLine } from '../../reply/parts.js';
import type { Selection } from '../selection.js';
import { addDetails, addEssentials, firstOmitted, lastShown } from './example.js';
import { type Group, groupFailures } from './groups.js';
import { tokensMore } from './limits.js';
import { addList, type List, listCost } from './lists.js';
import { Wording } from './wording.js';

const MAX_TOTALS = 3;
const TOTALS_ALLOWANCE = allowanceFor(50);
/** Up to this many failures, each is given with its own message. */
const FEW_FAILURES = 12;
/** These grow with the budget: they are for every 2,000 tokens of it. */
const EXAMPLES = 5;
const DETAIL_TOKENS = 450;
const NAMES_TOKENS = 900;
const NAMED_FILES = 2;
/** The other failures of a kind that stand for it when there are too many to name. */
const NAMED_OF_MANY = 2;

/** The last totals that count a failure, or else the last of all. */
export function addTotals(selection: Selection, totals: readonly number[], limit: Cost): void {
  const latest = totals.toSorted((a, b) => b - a).slice(0, 200);
  const failing = latest.filter((line) => traitsOf(selection.view.text(line, 400)) & (VERDICT | ERROR_WORD));
  for (const line of (failing.length > 0 ? failing : latest).slice(0, MAX_TOTALS))
    selection.add(line, TOTALS_ALLOWANCE, limit);
}

/**
 * Every kind is named, explained and placed before any is shown at length. Those that cannot have their own lines
 * get a remark, which is cheaper. `beforeLongLists` may spend what is more use than a long list of names.
 */
export function addReported(
  selection: Selection,
  failures: readonly ExplainedFailure[],
  limit: Cost,
  beforeLongLists?: () => void,
): number | undefined {
  const scale = Math.max(1, selection.room.tokens / 2000);
  const wording = new Wording(selection.view, failures);
  const areFew = failures.length <= FEW_FAILURES;
  const summaryOf = ({ example, members }: Group) =>
    members.length > 1 && !areFew
      ? wording.sizeOf(members, wording.describe(example), 0)
      : `also ${wording.describe(example)}`;
  const othersOf = (group: Group, count = group.members.length): List => ({
    line: lastShown(selection, group.example) + 1,
    opening: 'like it: ',
    items: describeOthers(wording, group, count, areFew),
    separator: '; ',
    total: group.members.length - 1,
  });

  // Room for the briefest account of each group is held back until its turn comes.
  const groups: Group[] = [];
  const briefCosts: Cost[] = [];
  let free = limit;
  for (const group of groupFailures(failures)) {
    const cost = addCost(
      lineCost(remarkLine(summaryOf(group))),
      areFew ? listCost(othersOf(group)) : NO_COST,
    );
    if (groups.length > 0 && !isWithin(addCost(selection.spent, cost), free)) continue;
    free = addCost(free, cost, -1);
    groups.push(group);
    briefCosts.push(cost);
  }
  const examples: Group[] = [];
  for (const [at, group] of groups.entries()) {
    const { example, members } = group;
    free = addCost(free, briefCosts[at] as Cost);
    const ownLimit = areFew ? addCost(free, listCost(othersOf(group)), -1) : free;
    const size =
      members.length > 1 ? wording.sizeOf(members, 'this one', areFew ? 0 : NAMED_FILES) : undefined;
    // However small the budget, the first failure is given in its own lines if they fit at all.
    if (at < EXAMPLES * scale && addEssentials(selection, example, size, ownLimit)) examples.push(group);
    else if (!selection.addRemark(example.first, summaryOf(group), limit) && at === 0)
      addEssentials(selection, example, undefined, limit, true);
    if (areFew) free = addCost(free, listCost(othersOf(group)), -1);
  }
  const detailTokens = (DETAIL_TOKENS * scale) / Math.max(1.5, examples.length);
  for (const { example } of examples)
    addDetails(selection, example, tokensMore(selection, detailTokens, free));

  if (areFew) for (const group of groups) addList(selection, othersOf(group), limit);
  beforeLongLists?.();
  if (!areFew) {
    const namesLimit = tokensMore(selection, NAMES_TOKENS * scale, limit);
    const mayFit = failures.length < (NAMES_TOKENS * scale) / 5;
    const all = mayFit ? groups.map((group) => othersOf(group)) : [];
    if (
      mayFit &&
      isWithin(
        all.map(listCost).reduce((sum, cost) => addCost(sum, cost), selection.spent),
        namesLimit,
      )
    )
      for (const list of all) addList(selection, list, limit);
    else
      for (const group of groups) {
        const files = wording.filesOf(group.members);
        if (files.length > NAMED_FILES + 1)
          addList(
            selection,
            {
              ...othersOf(group, 0),
              opening: 'their files: ',
              items: files,
              separator: ', ',
              total: files.length,
            },
            limit,
          );
        else if (examples.includes(group)) addList(selection, othersOf(group, NAMED_OF_MANY), namesLimit);
      }
  }
  return groups.map(({ example }) => firstOmitted(selection, example)).find((line) => line !== undefined);
}

function describeOthers(
  wording: Wording,
  { example, members }: Group,
  count: number,
  withMessages: boolean,
): string[] {
  const others = members.filter((member) => member !== example).slice(0, count);
  return others.map((other, at) => {
    const known = others[at - 1] ?? example;
    // A compiler's error has no name, so its message is what tells it from the next.
    return wording.describe(
      other,
      withMessages || other.name === null ? known : { ...known, message: other.message },
    );
  });
}
