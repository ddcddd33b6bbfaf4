import { isAscii } from 'node:buffer';
import { BACKSPACE } from '../text/clean.js';
import { hasC1Control } from '../text/plain.js';
import { CARET_ESCAPE } from '../text/runner-prefix.js';
import { type ByteSource, LF, lineBlocks, readBytes } from '../text/source.js';
import { type Piece, wholePiece } from './huge-lines.js';
import type { PatternOptions } from './pattern.js';
import { LINE_NUMBER_ARGS, type Ripgrep } from './ripgrep.js';

// Cleaning a coloured log takes longer than searching it. So ripgrep first looks in the raw file for a word that
// every match must hold, allowing for escape sequences inside it, and only those lines are cleaned and searched.

/** An escape and anything after it. A stricter form would stop ripgrep from skipping ahead by literals. */
const GAP = '(?-u:\\x1b.*)?';
const WORD_LENGTHS = { least: 3, most: 16 };
const MAX_WORDS = 16;
/** With more, it is quicker to clean everything. */
const MAX_CANDIDATES = 50_000;
export const CANDIDATE_ARGS = [...LINE_NUMBER_ARGS, '--byte-offset', `--max-count=${MAX_CANDIDATES}`];

/** An expression that matches the raw bytes of every line whose view can match. Undefined for a complex pattern. */
export function rawExpression(
  patterns: string[],
  { fixedStrings, ignoreCase }: PatternOptions,
): string | undefined {
  const all = patterns.join('\n');
  if (!fixedStrings && /[\\()[\]{}]/.test(all)) return undefined;
  const words = all.split(fixedStrings ? '\n' : /[\n|]/).map((branch) => requiredWord(branch, fixedStrings));
  if (words.length > MAX_WORDS || words.some(({ length }) => length < WORD_LENGTHS.least)) return undefined;
  return `(?${ignoreCase ? 'i' : ''}:${words.map(spelledOut).join('|')})`;
}

// Cleaning adds `^`, `\` and U+FFFD, and may remove what follows a tab, so a word holds none of them.
function requiredWord(branch: string, isFixed = false): string {
  const literal = isFixed ? branch : branch.replace(/.[?*+]*[?*]|[.+$]/gsu, '\n');
  const longest = literal
    .split(/[^ -~]|[\^\\]/)
    .reduce((best, word) => (word.length > best.length ? word : best));
  return longest.slice(0, WORD_LENGTHS.most);
}

function spelledOut(word: string): string {
  const hex = (code: number) => `\\x${code.toString(16).padStart(2, '0')}`;
  const letters = [...word].map((letter) => hex(letter.charCodeAt(0)));
  // The view shows a control byte as `^` and a letter, which may be the word's first.
  const control = word.toUpperCase().charCodeAt(0) ^ 0x40;
  if ((control < 0x20 || control === 0x7f) && control !== LF) letters[0] = `[${letters[0]}${hex(control)}]`;
  return letters.join(GAP);
}

/** The lines that a search with `CANDIDATE_ARGS` finds. Undefined if they are too many, or may not be all. */
export async function candidateLines(source: ByteSource, search: Ripgrep): Promise<Piece[] | undefined> {
  // A backspace or a colour in carets can join any two letters, and the view spells a C1 control in letters.
  for (const { bytes } of lineBlocks(source)) {
    const mayJoin = bytes.includes(BACKSPACE) || bytes.includes(CARET_ESCAPE);
    if (!mayJoin && (isAscii(bytes) || !hasC1Control(bytes))) continue;
    await search.stop();
    return undefined;
  }
  const places: number[][] = [];
  for await (const rows of search.rows()) for (const row of rows) places.push(row.split(':', 2).map(Number));
  if (places.length === MAX_CANDIDATES) return undefined;
  return places.map(([line = 0, start = 0]) => wholePiece(line, { start, end: lineEnd(source, start) }));
}

function lineEnd(source: ByteSource, start: number): number {
  for (let length = 512; ; length *= 8) {
    const bytes = readBytes(source, start, start + length);
    const newline = bytes.indexOf(LF);
    if (newline >= 0 || bytes.length < length) return start + (newline < 0 ? bytes.length : newline);
  }
}
