// Edits TOML as text, so that comments and layout stay. TOML has several ways to write one table, so each edit
// that might suit is tried, and the parser says which one has the meaning that is wanted.
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'smol-toml';
import { bestEffort, errorMessage } from '../../errors.js';
import { isObject, valueAt } from '../json.js';
import type { Entry } from './settings-entries.js';

const ADDED_TABLE = ' # for spill';

/** Throws a `SyntaxError` that names the place. */
export function parseToml(text: string): unknown {
  try {
    return parse(text.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const cause = errorMessage(error).replace(/^Invalid TOML document: |\n.*/gs, '');
    throw new SyntaxError(`${cause} on line ${valueAt(error, 'line')}`);
  }
}

export const hasTomlEntry = (text: string, { path, value }: Entry): boolean =>
  valueAt(parseToml(text), ...path) === value;

/** Throws a `TypeError` if there is no place for the entry. */
export function addTomlEntry(text: string, { path, value }: Entry): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const pair = (depth: number) => `${path.slice(depth).join('.')} = ${JSON.stringify(value)}`;
  const depths = path.map((_, depth) => depth).reverse();
  const insertions = (after: RegExp, added: string) =>
    [...text.matchAll(after)].map(({ 0: found, index }) => splice(text, index + found.length, 0, added));
  const [innermost = 0] = depths;
  const candidates = [
    ...insertions(/^\ufeff?[ \t]*\[.*/gm, newline + pair(innermost)),
    `${text}${newline}[${path.slice(0, -1).join('.')}]${ADDED_TABLE}${newline}${pair(innermost)}${newline}`,
    ...depths.flatMap((depth) => [
      ...insertions(/^\ufeff?[ \t]*\[.*/gm, newline + pair(depth)),
      ...insertions(/=[ \t]*\{/g, ` ${pair(depth)},`),
      ...insertions(/=[ \t]*\{/g, ` ${pair(depth)}`),
    ]),
    ...insertions(/^\ufeff?/g, pair(0) + newline),
  ];
  return firstMeaning(candidates, new Map([...leaves(parseToml(text)), [keyOf(path), value]]), path);
}

export function removeTomlEntry(text: string, entry: Entry): string {
  if (!hasTomlEntry(text, entry)) return text;
  const { path } = entry;
  const pair = String.raw`[\w."]*${path.at(-1)}["']?[ \t]*=[ \t]*(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*')`;
  const ways = [
    String.raw`\r?\n\[[\w.]+\]${ADDED_TABLE}\r?\n${pair}\r?\n`,
    String.raw`\r?\n[ \t]*${pair}(?=\r?$)`,
    String.raw`${pair}.*\r?\n`,
    ` ?${pair},?`,
    `, ?${pair}`,
  ];
  const candidates = ways.flatMap((way) =>
    [...text.matchAll(new RegExp(way, 'gm'))].map(({ 0: found, index }) =>
      splice(text, index, found.length, ''),
    ),
  );
  const wanted = new Map(leaves(parseToml(text)));
  wanted.delete(keyOf(path));
  return firstMeaning(candidates, wanted, path);
}

function firstMeaning(candidates: string[], wanted: Map<string, unknown>, path: string[]): string {
  const found = candidates.find((one) =>
    bestEffort(() => isDeepStrictEqual(new Map(leaves(parseToml(one))), wanted)),
  );
  if (found === undefined) throw new TypeError(`"${path.join('.')}" cannot be edited where it stands`);
  return found;
}

const keyOf = (path: string[]) => JSON.stringify(path);
const splice = (text: string, at: number, length: number, added: string) =>
  text.slice(0, at) + added + text.slice(at + length);

/** Every value by its path. An empty table has none, so it makes no difference. */
function leaves(value: unknown, path: string[] = []): [string, unknown][] {
  if (!isObject(value) || value instanceof Date) return [[keyOf(path), value]];
  return Object.entries(value).flatMap(([key, child]) => leaves(child, [...path, key]));
}
