import { lanesOf } from '../../text/lanes.js';
import type { View } from '../../text/view.js';

const PROBES = 6;
const PROBE_LINES = 20;
const PROBED_LENGTH = 300;
const known = new WeakMap<View, string[]>();

/** The written lines at a few places spread over the output, without their lanes. */
export function probe(view: View): string[] {
  let texts = known.get(view);
  if (texts) return texts;
  const stride = Math.max(PROBE_LINES, Math.floor(view.lineCount / PROBES));
  texts = Array.from({ length: PROBES }, (_, at) => writtenLines(view, 1 + at * stride, PROBE_LINES)).flat();
  known.set(view, texts);
  return texts;
}

export function writtenLines(view: View, first: number, count: number): string[] {
  const lanes = lanesOf(view);
  const texts: string[] = [];
  for (let line = Math.max(1, first); line < first + count && line <= view.lineCount; line++)
    texts.push(lanes.strip(view.text(line, PROBED_LENGTH)).trimEnd());
  return texts.filter((text) => text !== '');
}

export function shareOf(texts: string[], pattern: RegExp): number {
  return texts.filter((text) => pattern.test(text)).length / Math.max(1, texts.length);
}

/** `total += 1;`, `})`, `def total(self):`, `// why`, `rate = 7` */
const CODE =
  /(?:[;{]|^\s*[)}\]]+,?|^\s*end)$|^\s*(?:def|class|import|from|return|if|elif|for|func|fn|const|let|#include|#define|\/\/+|\/\*+|"""|self\.\w+)(?: |$)|^\s+\*(?: |\/|$)|^\s*[\w.]+ :?= /;
/** `src/cart.ts`, `src/cart.ts:12:  total()`, `-rw-r--r-- …`. Not a compiler's `cart.c:12:5: error`. */
const LISTED = /^[\w@./-]*\w\.[a-z]\w*(?:$|:\d+:(?!\d+: | (?:error|warning|note)\b))|^[-dl][-rwxst]{9}/;
/** A line of a diff or a file that is being printed, as opposed to something that a tool says. */
export const QUOTED = new RegExp(`${CODE.source}|${LISTED.source}|^[-+](?!--)`);
const DIFF_HEADER = /^(?:diff -|@@ -\d|commit [\da-f]{40})/;
const QUOTED_SHARE = 0.25;

export function looksLikeSource(view: View): boolean {
  const texts = probe(view);
  return shareOf(texts, CODE) > QUOTED_SHARE && !startsAsDiff(texts);
}

/** In source code, a diff or a listing, an error word is only text, and no line is routine. */
export function quotesOtherText(view: View): boolean {
  const texts = probe(view);
  return startsAsDiff(texts) || shareOf(texts, CODE) + shareOf(texts, LISTED) > QUOTED_SHARE;
}

function startsAsDiff(texts: string[]): boolean {
  return texts.slice(0, PROBE_LINES).some((text) => DIFF_HEADER.test(text));
}

/** CSV and its relatives: nearly every line has as many separators as the first. Quoted fields may hold more. */
export function looksLikeRows(view: View): boolean {
  const texts = probe(view).map((text) => text.replace(/(?<=^|[,;\t])"[^"]*"/g, ''));
  return [/,(?! )/, /\t/, /;(?! )/].some((separator) => {
    const [width = 0, ...widths] = texts.map((text) => (text[0] === '{' ? 0 : text.split(separator).length));
    return width > 2 && widths.filter((other) => other === width).length >= widths.length * 0.9;
  });
}
