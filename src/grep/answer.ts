import { pluralize } from '../text/format.js';
import type { MatchGroup } from './groups.js';
import type { SearchRequest } from './request.js';
import type { MatchRow } from './rows.js';

/** What a search found. */
export interface Answer {
  /** The matching lines from `offset` on, those that are not shown included. */
  count: number;
  matches: MatchRow[];
  /** Present with `group`, commonest first. */
  groups?: MatchGroup[];
  /** The matching lines, or the groups, that later pages hold. */
  remaining: number;
  next: string | null;
  text: string;
  /** Present with `count`, whose `text` is the bare number: the line that names the run. */
  heading?: string;
}

export function describeCount(count: number, { fromLine }: SearchRequest): string {
  const lines = count === 0 ? 'no matching lines' : pluralize(count, 'matching line');
  return fromLine > 1 ? `${lines} from line ${fromLine} on` : lines;
}
