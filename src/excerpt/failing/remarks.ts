import type { ExplainedFailure } from '../../failures/failure.js';
import { oneLine, pluralize } from '../../text/format.js';
import { quotesOf } from './example.js';
import { type Group, isSure } from './groups.js';
import type { Wording } from './wording.js';

/** What is said of one group of failures. */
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

/** So many files are named beside the size of a kind. More are listed below its example. */
export const FILES_IN_HEADING = 2;
const ROW_LENGTH = 160;

/** The remarks that stand above and below a group's example. */
export function remarksOn(
  group: Group,
  account: Account,
  wording: Wording,
): { above: string[]; below: string[] } {
  const { example, members } = group;
  const { others, rest, fileCount } = account;
  const quotes = quotesOf(example, account.quoteLength);
  const isInOwnWords = quotes.length > 0 || (account.isShown && !example.evidence.quote);
  const files = fileCount > 0 ? wording.filesOf(members) : [];
  const named = [...wording.listWithMessages(others, example), ...wording.list(rest, example)];
  const heading = isInOwnWords ? sizeOf(group, files, wording) : summaryOf(group, wording);
  return {
    above: [heading, ...quotes].filter(Boolean),
    below: [
      ...(wording.isTerse && named.length > 0 ? [named.join('; ')] : named).map(
        (text) => `${isSure(group) ? 'like it' : 'also'}: ${text}`,
      ),
      ...(fileCount > FILES_IN_HEADING ? fileRows(files, fileCount) : []),
    ],
  };
}

/** `27 failures like this one, in a.py (18) and b.py (9)` */
function sizeOf(group: Group, files: readonly string[], wording: Wording): string {
  if (group.members.length === 1) return '';
  const named = firstFiles(files, FILES_IN_HEADING);
  const where = files.length > 1 ? `, in ${named.slice(0, -1).join(', ')} and ${named.at(-1)}` : '';
  return `${wording.sizeOf(group.members)} failures${isSure(group) ? ' like this one' : ', of which this is one'}${where}`;
}

/** `27 failures like test_tax (a.py:12): assert 7 == 8` */
function summaryOf(group: Group, wording: Wording): string {
  const count = wording.sizeOf(group.members);
  const size = wording.isTerse ? `${count}×` : `${count} failures ${isSure(group) ? 'like' : 'with'}`;
  return `${group.members.length === 1 ? 'failed:' : size} ${wording.describe(group.example)}`;
}

/** The first `count` files, packed into rows: `in a.ts (3), b.ts, …`. */
export function fileRows(files: readonly string[], count: number): string[] {
  const rows: string[] = [];
  for (const file of firstFiles(files, count)) {
    const isFull = (rows.at(-1)?.length ?? ROW_LENGTH) + file.length >= ROW_LENGTH;
    rows.push(isFull ? `in ${file}` : `${rows.pop()}, ${file}`);
  }
  return rows;
}

function firstFiles(files: readonly string[], count: number): string[] {
  const named = files.slice(0, count).map((file) => oneLine(file));
  return files.length > count ? [...named, pluralize(files.length - count, 'other file')] : named;
}
