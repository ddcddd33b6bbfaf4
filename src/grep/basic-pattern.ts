// Plain `grep` takes a basic expression, where `a\|b` is a choice and `f(x)` is text. People and models type that from habit.
import type { PatternOptions } from './pattern.js';

export const BASIC_NOTE =
  "The pattern matched nothing as in grep -E, so it was read as plain grep's. -E turns that off.";

/** A bracket expression, an escape, or one character. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gsu;
const OPERATORS = /^[(){}|+?]$/;
const OPENS_BRANCH = [undefined, '\\(', '\\|', '\n'];
const CLOSES_BRANCH = [undefined, '\\)', '\\|', '\n'];

/** The patterns as GNU grep would read them, in ripgrep's syntax. Undefined if that is no different, or is turned off. */
export function asBasicPatterns(patterns: string[], options: PatternOptions): string[] | undefined {
  if (options.fixedStrings || options.extendedRegexp || options.perlRegexp) return undefined;
  const translated = patterns.map(translate);
  return translated.some((pattern, at) => pattern !== patterns[at]) ? translated : undefined;
}

function translate(pattern: string): string {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  const opensBranch = (at: number) => OPENS_BRANCH.includes(tokens[at - 1]);
  return tokens
    .map((token, at) => {
      // `\{,3\}` means up to three.
      if (token === '\\{' && tokens[at + 1] === ',') return '{0';
      if (token.startsWith('\\') && OPERATORS.test(token.slice(1))) return token.slice(1);
      const isText =
        OPERATORS.test(token) ||
        (token === '^' && !opensBranch(at)) ||
        (token === '$' && !CLOSES_BRANCH.includes(tokens[at + 1])) ||
        (token === '*' && (opensBranch(at) || (tokens[at - 1] === '^' && opensBranch(at - 1))));
      return isText ? `\\${token}` : token;
    })
    .join('');
}
