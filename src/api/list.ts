import { SpillError } from '../errors.js';
import { budgetWords, type FrameOptions, NEXT_PAGE } from '../read/frame.js';
import { describeOutput, type ListedOutput } from '../read/listed-output.js';
import { formatTable } from '../read/table.js';
import { fitsTokens } from '../reply/cost.js';
import { type Palette, PLAIN } from '../reply/palette.js';
import { parseCount, type Quantity } from '../settings/quantities.js';
import { resolveSettings } from '../settings/settings.js';
import { storeCommand } from '../store/hints.js';
import { likelyOutputs, newestFirst } from '../store/location.js';
import { totalBytes } from '../store/retention.js';
import { sessionFolders } from '../store/session-folder.js';
import { formatCount, formatSize, noteLine, pluralize } from '../text/format.js';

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

/** The session's saved, running and interrupted outputs, as far as the budget holds them. */
export async function list(options: ListOptions = {}): Promise<ListResult> {
  const settings = resolveSettings(options);
  const skip = parseCount('--skip', options.skip ?? 0, 0);
  const limit = options.limit === undefined ? undefined : parseCount('--limit', options.limit, 1);
  const session = options.all ? null : settings.session;
  const folders = sessionFolders(settings);
  const found = newestFirst(folders.filter((folder) => options.all || folder.session === session));
  if (skip > 0 && skip >= found.length)
    throw new SpillError(
      'OUT_OF_RANGE',
      `--skip ${skip} is past the end: the list has ${pluralize(found.length, 'output')}. Skip fewer.`,
    );
  const hasOthers =
    !options.all && folders.some((folder) => folder.session !== session && likelyOutputs(folder).length > 0);
  const scope = session === null ? 'the store' : `session ${session}`;
  const size =
    found.length === 0
      ? 'no saved outputs'
      : `${pluralize(found.length, 'output')}, ~${formatSize(totalBytes(found))},`;
  const others = hasOthers ? ` \`${storeCommand(settings, 'list', '--all')}\` adds other sessions.` : '';
  const sameOptions = [
    ...(options.all ? ['--all'] : []),
    ...(options.session === undefined ? [] : ['--session', settings.session]),
    ...(limit === undefined ? [] : ['--limit', String(limit)]),
    ...budgetWords(options, settings),
  ];
  const mostRows = Math.min(limit ?? found.length, Math.ceil(settings.budgetTokens / LEAST_ROW_TOKENS));
  const described = found.slice(skip, skip + mostRows).map((output) => describeOutput(output, settings));

  const pageOf = (count: number, palette: Palette) => {
    const outputs = described.slice(0, count).filter((output) => output !== undefined);
    const remaining = found.length - skip - count;
    const next =
      remaining > 0 ? storeCommand(settings, 'list', '--skip', String(skip + count), ...sameOptions) : null;
    const summary = noteLine(
      `${size} in ${scope}${next ? `; ${formatCount(remaining)} are older than these` : ''}.${others}`,
    );
    const footer = [summary, ...(next ? [NEXT_PAGE + next] : [])].map((line) => palette.frame(line));
    const table = outputs.length > 0 ? formatTable(outputs, palette, options.columns) : [];
    return { outputs, next, text: `${[...table, ...footer].join('\n')}\n` };
  };
  const count = largestThat(described.length, (rows) =>
    fitsTokens(Buffer.from(pageOf(rows, PLAIN).text), settings.budgetTokens),
  );
  const totals = { totalOutputs: found.length, totalBytes: totalBytes(found) };
  return { root: settings.root, session, ...totals, ...pageOf(count, options.palette ?? PLAIN) };
}

/** The largest count up to `most` that fits, and at least 1 if there are any. */
function largestThat(most: number, fits: (count: number) => boolean): number {
  if (most === 0 || fits(most)) return most;
  let low = 1;
  for (let high = most - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
