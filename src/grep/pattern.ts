import { SpillError } from '../errors.js';
import { invalidOption } from '../settings/quantities.js';

export interface PatternOptions {
  ignoreCase?: boolean;
  fixedStrings?: boolean;
  /** Either keeps a pattern that matches nothing from being tried as plain grep's. */
  extendedRegexp?: boolean;
  perlRegexp?: boolean;
  wordRegexp?: boolean;
  lineRegexp?: boolean;
}

const MAX_PATTERN_BYTES = 16 * 1024;

export function checkPatterns(pattern: string | readonly string[]): string[] {
  const patterns = [pattern].flat();
  if (patterns.length === 0 || patterns.some((text) => typeof text !== 'string' || text.includes('\0')))
    throw invalidOption(
      'a search',
      'a pattern as text, without NUL',
      pattern,
      "Try 'error|failed'. The view shows NUL as ^@.",
    );
  if (Buffer.byteLength(patterns.join('\n')) > MAX_PATTERN_BYTES)
    throw new SpillError(
      'INVALID_PATTERN',
      'the pattern is over the limit of 16KB. Search for a part of it.',
    );
  return patterns;
}

/** All the patterns and flags as one expression, so that a search in pieces can add to it. */
export function toExpression(patterns: string[], options: PatternOptions): string {
  const any = patterns
    // As in grep, each line of a pattern is a pattern.
    .flatMap((pattern) => pattern.split('\n'))
    .map(
      (pattern) => `(?:${options.fixedStrings ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') : pattern})`,
    )
    .join('|');
  const group = `(?${options.ignoreCase ? 'i' : ''}:${any})`;
  if (options.lineRegexp) return `^${group}$`;
  return options.wordRegexp ? `\\b{start-half}${group}\\b{end-half}` : group;
}

/** No operator, and none of the characters at a mask's ends. */
const PLAIN_PHRASE = /^[\w :,=/'"-]+$/;

/** The alternatives of patterns as plain as `panic|timed out`, and undefined for any others. */
export function plainPhrasesOf(patterns: string[], options: PatternOptions): string[] | undefined {
  if (options.wordRegexp || options.lineRegexp) return undefined;
  const phrases = patterns.flatMap((pattern) => pattern.split(options.fixedStrings ? '\n' : /[\n|]/));
  return phrases.every((phrase) => PLAIN_PHRASE.test(phrase)) ? phrases : undefined;
}

/** Undefined if ripgrep's complaint is not about the pattern. */
export function patternError(complaint: string): SpillError | undefined {
  const cause = /^error: (.*)|^rg: (compiled regex.*|the literal .*|pattern contains.*)/m.exec(complaint);
  if (!cause) return undefined;
  return new SpillError(
    'INVALID_PATTERN',
    `the pattern is not valid: ${cause[1] ?? cause[2]}. Patterns are like grep -E's and match within one line; -F searches for the text as it is.`,
  );
}
