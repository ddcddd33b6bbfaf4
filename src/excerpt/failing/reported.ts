import type { ExplainedFailure } from '../../failures/failure.js';
import { allowanceFor, BYTES_PER_TOKEN, type Cost } from '../../reply/cost.js';
import type { Selection } from '../selection.js';
import { Accounts } from './accounts.js';
import { addDetails, addScraps, firstOmitted } from './example.js';
import { type Group, groupFailures, isSure, othersOf, spreadOf, variantsOf } from './groups.js';
import { countThatFit, tokensMore } from './limits.js';
import { FILES_IN_HEADING } from './remarks.js';
import type { Reported } from './wording.js';

const MAX_TOTALS = 2;
const TOTALS_LOOKED_AT = 200;
/** `3 failed`, `2 errors`, `Failures: 1`, `# fail 3` and `FAILED`, but not `0 failed`. */
const COUNTS_A_FAILURE = /\b[1-9]\d* (?:\w+ )?(?:fail|error)|(?:fail\w*|errors?)[:= ]+[1-9]|^\W*FAIL/i;
const TOTALS_LINE = allowanceFor(50);
/** Up to this many failures, each is given with its own message. */
const FEW_FAILURES = 12;
const SMALL_KIND = 3;
const ESSENTIAL_QUOTE_LENGTH = 400;
/** A kind in this many files is a flood, and the reader needs the files more than the failures. */
const FLOOD_FILES = 12;
/** Where a tool gives names and nothing else, more of them are listed, picked from this many. */
const BARE_NAMES_FACTOR = 2.5;
const MAX_BARE_NAMES = 2000;
/** The examples share the tokens for details, but one does not take all, and many each keep enough for their values. */
const DETAIL_SHARES = { least: 1.5, most: 4 };
/** What is worth saying, for every 2,000 tokens of the budget. */
const QUOTAS = {
  leadingKinds: 12,
  kinds: 25,
  examples: 6,
  detailTokens: 400,
  variants: 12,
  names: 45,
};

/** The last totals that count a failure, or else the last of all. */
export function addTotals(selection: Selection, totals: readonly number[], limit: Cost): void {
  const latest = totals.toSorted((a, b) => b - a).slice(0, TOTALS_LOOKED_AT);
  const failing = latest.filter((line) =>
    COUNTS_A_FAILURE.test(selection.view.text(line, TOTALS_LINE.bytes * 2)),
  );
  for (const line of (failing.length > 0 ? failing : latest).slice(0, MAX_TOTALS))
    selection.add(line, TOTALS_LINE, limit);
}

/**
 * Every leading kind is named, explained and placed before any is shown at length. `addOtherErrors` gets its turn
 * before the long lists do. Returns the line at which the first example breaks off.
 */
export function addReported(
  selection: Selection,
  reported: Reported,
  limit: Cost,
  addOtherErrors?: (limit: Cost) => void,
): number | undefined {
  const { failures } = reported;
  const quota = (name: keyof typeof QUOTAS) =>
    Math.round(QUOTAS[name] * Math.max(1, selection.room.tokens / 2000));
  const groups = groupFailures(failures, quota('kinds'));
  const [first] = groups;
  if (!first) return undefined;
  const accounts = new Accounts(selection, reported, limit);
  const areFew = failures.length <= FEW_FAILURES;

  const leading = groups
    .slice(0, quota('leadingKinds'))
    .filter((group) => accounts.tell(group) || accounts.tell(group, { isShown: true }));
  if (leading.length === 0) addScraps(selection, first.example, limit);
  if (areFew)
    nameOthers(
      accounts,
      groups.flatMap((group) => othersOf(group, FEW_FAILURES).map((member) => [group, member])),
    );

  const examples = groups
    .slice(0, quota('examples'))
    .filter((group) => accounts.tell(group, { isShown: true }));
  const detailTokens =
    quota('detailTokens') / Math.min(DETAIL_SHARES.most, Math.max(DETAIL_SHARES.least, examples.length));
  for (const group of examples) {
    if (group.example.evidence.quote)
      accounts.tell(group, { quoteLength: ESSENTIAL_QUOTE_LENGTH + detailTokens * BYTES_PER_TOKEN });
    else addDetails(selection, group.example, tokensMore(selection, detailTokens, accounts.limit));
  }

  if (!areFew) nameOthers(accounts, variantsOf(groups).slice(0, quota('variants')));
  for (const group of groups) accounts.tell(group);
  addOtherErrors?.(accounts.limit);
  if (!areFew) listMany(accounts, groups, failures.length <= quota('names'), quota('names'));
  accounts.write(failures.reduce((line, { last }) => Math.max(line, last), 0) + 1);
  return groups.map(({ example }) => firstOmitted(selection, example)).find((line) => line !== undefined);
}

function nameOthers(accounts: Accounts, wanted: [Group, ExplainedFailure][]): void {
  for (const [group, failure] of wanted) {
    const account = accounts.of(group);
    if (account) accounts.tell(group, { others: [...account.others, failure] });
  }
}

/** A few names out of hundreds say little of a kind, so it gets all its names, or else its files. */
function listMany(accounts: Accounts, groups: Group[], mayNameAll: boolean, maxNames: number): void {
  const unnamed = groups.filter((group) => {
    const account = accounts.of(group);
    if (!account || group.members.length === 1) return false;
    const rest = othersOf(group, maxNames).filter((member) => !account.others.includes(member));
    // A compiler's error has no name, so its message is what tells it from the next. A small kind's are cheap.
    const needsMessages = group.example.name === null || group.members.length <= SMALL_KIND;
    if (mayNameAll && needsMessages && accounts.tell(group, { others: [...account.others, ...rest] }))
      return false;
    if (mayNameAll && accounts.tell(group, { rest })) return false;
    // With no message to go by, any name is news.
    const all = isSure(group) ? [] : othersOf(group, MAX_BARE_NAMES);
    let count = Math.min(all.length, maxNames * BARE_NAMES_FACTOR);
    while (count > 0 && !accounts.tell(group, { rest: spreadOf(all, count) }))
      count = Math.floor(count * 0.8);
    return true;
  });
  for (const group of groups)
    if (accounts.of(group)?.isShown) accounts.tell(group, { fileCount: FILES_IN_HEADING });
  for (const group of unnamed) {
    const files = accounts.wording.filesOf(group.members);
    if (files.length >= FLOOD_FILES)
      accounts.tell(group, { fileCount: Math.max(FILES_IN_HEADING, countThatFit(files, accounts.left)) });
  }
}
