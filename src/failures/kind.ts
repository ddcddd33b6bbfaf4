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
