import { anyOf } from '../../failures/formats/pattern.js';
import { lanesOf } from '../../text/lanes.js';
import type { View } from '../../text/view.js';
import { PROSE } from './signs.js';

const PROBES = 6;
const PROBE_LINES = 20;
const PROBED_LENGTH = 300;
const known = new WeakMap<View['source'], string[]>();

/** The written lines at a few places spread over the output, without their lanes. */
export function probe(view: View): string[] {
  let texts = known.get(view.source);
  if (texts) return texts;
  const stride = Math.max(PROBE_LINES, Math.floor(view.lineCount / PROBES));
  texts = Array.from({ length: PROBES }, (_, at) => writtenLines(view, 1 + at * stride, PROBE_LINES)).flat();
  known.set(view.source, texts);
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
/** `# why`, ` * why`, `-- why`, `.SH NAME`, `=head1 NAME`, `.. note::` */
const REMARK = /^\s*(?:#+|--|;+|dnl|\*|\.\.)(?: |$)|^\.(?:[A-Za-z]{1,3}\b|\\")|^=[a-z]{3}/;
/** `#!/bin/sh`, `<?php`, a licence or an editor's mode line in an opening comment. */
const FILE_START = /^(?:#!\/|<\?(?:php|xml)|['.]\\"|\W{1,4}(?:Copyright|SPDX-|-\*-|frozen_string_literal))/;
const DIFF_HEADER = /^(?:diff -|@@ -\d|commit [\da-f]{40})/;
const LINE_NUMBER = /^ *\d+(?=[:\t-])/;
const QUOTED_SHARE = 0.25;
const MIN_CODE_SHARE = 0.08;

export function looksLikeSource(view: View): boolean {
  const texts = probe(view);
  const code = shareOf(texts, CODE);
  // A well documented file is mostly comments.
  const isDocumented = FILE_START.test(texts[0] ?? '') || shareOf(texts, REMARK) > QUOTED_SHARE;
  return code > (isDocumented ? MIN_CODE_SHARE : QUOTED_SHARE) && !startsAsDiff(view);
}

/** In source code, a diff or a listing, an error word is only text, and no line is routine. */
export function quotesOtherText(view: View): boolean {
  const texts = probe(view);
  return (
    startsAsDiff(view) ||
    looksLikeSource(view) ||
    FILE_START.test(texts[0] ?? '') ||
    shareOf(texts, CODE) + shareOf(texts, LISTED) > QUOTED_SHARE
  );
}

/** `git diff && npm test`: whatever follows, the first command's output was asked for. */
export function opensWithContent(view: View): boolean {
  const opening = writtenLines(view, 1, 2 * PROBE_LINES);
  return startsAsDiff(view) || FILE_START.test(opening[0] ?? '') || shareOf(opening, CODE) > QUOTED_SHARE;
}

export function startsAsDiff(view: View): boolean {
  return probe(view)
    .slice(0, PROBE_LINES)
    .some((text) => DIFF_HEADER.test(text));
}

/** What `grep -n` and `cat -n` print: each line has a higher number than the last. */
export function isNumbered(view: View): boolean {
  const numbers = probe(view).flatMap((text) => (text === '--' ? [] : Number(LINE_NUMBER.exec(text))));
  return numbers.length > 1 && numbers.every((number, at) => number > (numbers[at - 1] ?? 0));
}

/** The share of lines that someone wrote, and no tool printed: sentences, markup, comments and code. */
export function writtenShare(view: View): number {
  return shareOf(probe(view), anyOf(PROSE, REMARK, CODE));
}

/** A tool speaks from the margin. An error that is indented, or in a comment or a statement, may be only text. */
export function isSpoken(text: string): boolean {
  return !/^\s/.test(text) && !QUOTED.test(text) && !REMARK.test(text);
}

/** The rule below the heading of a database client's table: `----+------`. */
const TABLE_RULE = /^[-+|:= ]*-[+|][-+|:= ]*$/;

/** A table, or CSV and its relatives: nearly every line has as many separators as the first. Quoted fields may hold more. */
export function looksLikeRows(view: View): boolean {
  if (
    probe(view)
      .slice(0, 2)
      .some((text) => TABLE_RULE.test(text)) &&
    shareOf(probe(view), /\|/) > 0.9
  )
    return true;
  const texts = probe(view).map((text) => text.replace(/(?<=^|[,;\t])"[^"]*"/g, ''));
  return [/,(?! )/, /\t/, /;(?! )/].some((separator) => {
    const [width = 0, ...widths] = texts.map((text) => (text[0] === '{' ? 0 : text.split(separator).length));
    return width > 2 && widths.filter((other) => other === width).length >= widths.length * 0.9;
  });
}
