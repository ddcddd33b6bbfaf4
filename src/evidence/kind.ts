import { lineShape } from '../view/line-shape.js';
import { MAX_JUDGED_LENGTH } from './signals.js';

// A quoted name, unless it is a key or a value in JSON or logfmt, where it is the message; or a path.
const PARTICULARS =
  /(?<![\w:=])(?:'[^']{0,80}'|"[^"]{0,80}"(?![:,}])|`[^`]{0,80}`|‘[^’]{0,80}’)|(?<![^\s(])[^\s(/."]*[/.]\w[^\s"]*/g;

/** What errors of one kind share, whichever file, name or number each is about. */
export function kindOf(text: string): string {
  return lineShape(text.slice(0, MAX_JUDGED_LENGTH).replace(PARTICULARS, '_'));
}
