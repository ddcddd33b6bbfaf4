import { lineShape } from '../text/line-shape.js';
import { MAX_JUDGED_LENGTH } from './general/signals.js';

// A quoted name, unless it is a key or a value in JSON or logfmt, where it is the message; or a path.
const PARTICULARS =
  /(?<![\w:=])(?:'[^']{0,80}'|"[^"]{0,80}"(?![:,}])|`[^`]{0,80}`|‘[^’]{0,80}’)|(?<![^\s(])[^\s(/."]*[/.]\w[^\s"]*/g;

/** What errors of one kind share, whichever file, name or number each is about. */
export function kindOf(text: string): string {
  return lineShape(text.slice(0, MAX_JUDGED_LENGTH).replace(PARTICULARS, '_'));
}

const MIN_FAMILY_KINDS = 30;

/**
 * Names that are neither quoted nor paths make many kinds of one message. They are the words that few of the
 * kinds share, so this maps each kind in a large family to the family's common words.
 */
export function familiesOf(kinds: ReadonlySet<string>): Map<string, string> {
  if (kinds.size < MIN_FAMILY_KINDS) return new Map();
  const words = [...kinds].map((kind) => kind.split(' '));
  const wordCounts = tally(words.flatMap((ofKind) => [...new Set(ofKind)]));
  const isCommon = (word: string) => (wordCounts.get(word) as number) >= MIN_FAMILY_KINDS;
  const families = words.map((ofKind) =>
    ofKind.filter(isCommon).length * 2 > ofKind.length
      ? ofKind.map((word) => (isCommon(word) ? word : '_')).join(' ')
      : '',
  );
  const sizes = tally(families);
  const pairs = [...kinds].map((kind, at): [string, string] => [kind, families[at] as string]);
  return new Map(
    pairs.filter(([, family]) => family !== '' && (sizes.get(family) as number) >= MIN_FAMILY_KINDS),
  );
}

function tally(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Numbers the kinds that some keys stand for, the commonest first, then the earliest: `a b b` gives `2 1 1`. */
export function numberKinds(keys: string[]): number[] {
  const commonestFirst = [...tally(keys)].sort(([, a], [, b]) => b - a);
  const numbers = new Map(commonestFirst.map(([key], at) => [key, at + 1]));
  return keys.map((key) => numbers.get(key) as number);
}

const MAX_MESSAGE_LENGTH = 400;
/** Messages that agree in this many words are about one thing, and go on to differ in its particulars. */
const TELLING_WORDS = 12;
/** A quotation, which may be cut off. An apostrophe opens none. */
const QUOTED = /(?<![\w\]])[bru]?(?:'[^']*'?|"[^"]*"?|`[^`']*[`']?|‘[^’]*’?)/g;
/** A list, an object, or the arguments of a call. Not an empty one, or jest's `expect(received)`, which tell more. */
const BRACKETED = /\[[^[\]]+\]|\{[^{}]+\}|<[^<>]+>|\([^()\d_]*[\d_][^()]*\)/g;
/** A word with a digit, a slash or an underscore in it, or a dotted name. `None` and `undefined` hint at a cause. */
const NAME_OR_VALUE = /[\d/\\_]|^\w+(?:\.\w+)+[.,]?$/;
const EXCEPTION = /(?:Error|Exception):?$/;

/** What the messages of one kind share: `assert 503 == 200` and `assert 'a' == 'b'` both give `assert _ == _`. */
export function kindOfMessage(message: string): string {
  const flat = message.slice(0, MAX_MESSAGE_LENGTH).replace(QUOTED, '_');
  const words = flat.replace(BRACKETED, '_').replace(BRACKETED, '_').split(/\s+/);
  return words
    .map((word) => (NAME_OR_VALUE.test(word) && !EXCEPTION.test(word) ? '_' : word))
    .filter((word, at, all) => word !== '_' || all[at - 1] !== '_')
    .slice(0, TELLING_WORDS)
    .join(' ');
}
