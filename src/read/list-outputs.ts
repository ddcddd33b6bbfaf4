import { SpillError } from '../errors.js';
import { fitsTokens } from '../reply/cost.js';
import { Frame, mostThatFit, render } from '../reply/frame.js';
import { carriedBudget, NEXT_PAGE, optionWords } from '../reply/hints.js';
import { type Palette, PLAIN } from '../reply/palette.js';
import { parseCount, type Quantity } from '../settings/quantities.js';
import type { Settings } from '../settings/settings.js';
import { storeCommand } from '../store/hints.js';
import { likelyOutputs, newestFirst } from '../store/location.js';
import { totalBytes } from '../store/retention.js';
import { sessionFolders } from '../store/session-folder.js';
import { formatCount, formatSize, noteLine, pluralize } from '../text/format.js';
import { describeOutput, type ListedOutput } from './listed-output.js';
import type { FrameOptions } from './output-frame.js';
import { formatTable } from './table.js';

export interface ListOptions extends FrameOptions {
  /** Every session, not only this one. */
  all?: boolean;
  /** The most outputs on a page. Default: as many as the budget holds. */
  limit?: Quantity;
  /** Passes over this many of the newest. */
  skip?: Quantity;
  /** The width to fit `text` to. */
  columns?: number;
}

export interface ListResult {
  root: string;
  /** Null with `all`. */
  session: string | null;
  /** This page's, newest first. */
  outputs: ListedOutput[];
  totalOutputs: number;
  totalBytes: number;
  /** The shell line that gives the next page, or null after the last. */
  next: string | null;
  text: string;
}

/** No row of the table is cheaper. */
const LEAST_ROW_TOKENS = 10;

/** One page of the table of outputs. */
export function listOutputs(settings: Settings, options: ListOptions): ListResult {
  const skip = parseCount('skip', options.skip ?? 0, 0);
  const limit = options.limit === undefined ? undefined : parseCount('limit', options.limit, 1);
  const session = options.all ? null : settings.session;
  const folders = sessionFolders(settings);
  const found = newestFirst(folders.filter((folder) => options.all || folder.session === session));
  if (skip > 0 && skip >= found.length)
    throw new SpillError(
      'OUT_OF_RANGE',
      (spell) =>
        `${spell('skip')} ${skip} is past the end: the list has ${pluralize(found.length, 'output')}. Skip fewer.`,
    );
  const hasOthers =
    !options.all && folders.some((folder) => folder.session !== session && likelyOutputs(folder).length > 0);
  const scope = session === null ? 'the store' : `session ${session}`;
  const size =
    found.length === 0
      ? 'no saved outputs'
      : `${pluralize(found.length, 'output')}, ~${formatSize(totalBytes(found))},`;
  const others = hasOthers ? ` \`${storeCommand(settings, 'list', '--all')}\` adds other sessions.` : '';
  const sameOptions = {
    all: options.all,
    session: options.session && settings.session,
    limit,
    ...carriedBudget(options, settings),
  };
  // Each command in the table has passed its own run's filter.
  const frame = new Frame(settings.budgetTokens, { producerTrustClass: 'first-party-built-in' });
  const mostRows = Math.min(limit ?? found.length, Math.ceil(settings.budgetTokens / LEAST_ROW_TOKENS));
  const described = found.slice(skip, skip + mostRows).map((output) => describeOutput(output, settings));

  const pageOf = (count: number, palette: Palette) => {
    const outputs = described.slice(0, count).filter((output) => output !== undefined);
    const remaining = found.length - skip - count;
    const next =
      remaining > 0
        ? storeCommand(settings, 'list', ...optionWords({ skip: skip + count, ...sameOptions }))
        : null;
    const summary = noteLine(
      `${size} in ${scope}${next ? `; ${formatCount(remaining)} are older than these` : ''}.${others}`,
    );
    const below = [summary, ...(next ? [NEXT_PAGE + next] : [])];
    const table = outputs.length > 0 ? formatTable(outputs, palette, options.columns) : [];
    return { outputs, next, text: render(frame.layOut({ above: [], below }, table), palette) };
  };
  const fits = (rows: number) => fitsTokens(Buffer.from(pageOf(rows, PLAIN).text), settings.budgetTokens);
  const count = Math.max(Math.min(1, described.length), mostThatFit(described.length, fits));
  const totals = { totalOutputs: found.length, totalBytes: totalBytes(found) };
  return { root: settings.root, session, ...totals, ...pageOf(count, options.palette ?? PLAIN) };
}
