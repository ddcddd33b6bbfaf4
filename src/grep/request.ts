import { SpillError } from '../errors.js';
import { parseFirstLine } from '../read/range.js';
import { parseCount, type Quantity } from '../settings/quantities.js';
import { checkPatterns, type PatternOptions, toExpression } from './pattern.js';
import type { Query } from './search.js';

/** Named after grep's long options. */
export interface SearchOptions extends PatternOptions {
  invertMatch?: boolean;
  /** Gives only the number of matching lines. */
  count?: boolean;
  onlyMatching?: boolean;
  maxCount?: Quantity;
  afterContext?: Quantity;
  beforeContext?: Quantity;
  /** grep's `-C`. */
  around?: Quantity;
  /** Folds the matching lines into counted patterns. */
  group?: boolean;
  /** The first line to search. */
  offset?: Quantity;
  /** Passes over this many groups, or this many matches in the line at `offset`. */
  skip?: Quantity;
}

export interface SearchRequest extends Query {
  patterns: string[];
  options: SearchOptions;
  /** Infinite if there is no limit. */
  maxLines: number;
  before: number;
  after: number;
  skip: number;
}

export function parseRequest(pattern: string | readonly string[], options: SearchOptions): SearchRequest {
  const patterns = checkPatterns(pattern);
  const count = (key: 'around' | 'beforeContext' | 'afterContext' | 'maxCount' | 'skip') =>
    options[key] === undefined ? undefined : parseCount(key, options[key], 0);
  const around = count('around') ?? 0;
  const before = count('beforeContext') ?? around;
  const after = count('afterContext') ?? around;
  if (options.onlyMatching && options.invertMatch) throw conflict('onlyMatching', 'invertMatch');
  if (options.group && options.count) throw conflict('group', 'count');
  if (options.group && before + after > 0)
    throw conflict('group', around ? 'around' : before ? 'beforeContext' : 'afterContext');
  return {
    patterns,
    options,
    expression: toExpression(patterns, options),
    invert: options.invertMatch ?? false,
    fromLine: parseFirstLine(options.offset),
    maxLines: count('maxCount') ?? Number.POSITIVE_INFINITY,
    before: options.onlyMatching ? 0 : before,
    after: options.onlyMatching ? 0 : after,
    skip: count('skip') ?? 0,
  };
}

function conflict(one: string, other: string): SpillError {
  return new SpillError(
    'INVALID_OPTION',
    (spell) => `${spell(one)} cannot be used with ${spell(other)}. Keep one of them.`,
  );
}
