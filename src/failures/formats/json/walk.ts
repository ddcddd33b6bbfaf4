import { endOfString, isEscaped } from '../../../text/json-string.js';
import type { LineRange } from '../../failure.js';
import type { Lines } from '../format.js';

/** An object with only the keys that were asked for. */
export type Fields = Record<string, unknown>;

export interface Visitor {
  keys: ReadonlySet<string>;
  /** Called as each object closes, with its key and those still open. It stays in its parent only if this says so. */
  keep(object: Fields, key: string, parents: () => Fields[], range: LineRange): boolean;
}

interface Open {
  /** Undefined within a value that nobody asked for. */
  value: Fields | unknown[] | undefined;
  isArray: boolean;
  /** In an object, the key whose value comes next. An array's members go by the array's own. */
  key: string | undefined;
  first: number;
}

/** A shorter line cannot have been cut. */
const WHOLE_LINE_LENGTH = 1000;
const MAX_STRING_LENGTH = 64 * 1024;
const MAX_DEPTH = 200;
const MAX_MEMBERS = 20;
const SCALAR = /[\w.+-]+/y;

/**
 * Reads the JSON value that starts on a line. `JSON.parse` would hold all of a report in memory, give no line
 * numbers, and give nothing for one that was cut off. This keeps only what the visitor wants.
 */
export function walkJson(
  lines: Lines,
  first: number,
  visitor: Visitor,
): { root: Fields; last: number; isWhole: boolean } {
  const root: Fields = {};
  const stack: Open[] = [];
  let position = first;
  let isWhole = false;

  const isWanted = (open: Open) => open.value !== undefined && visitor.keys.has(open.key as string);
  const add = (open: Open, value: unknown) => {
    if (Array.isArray(open.value)) open.value.length < MAX_MEMBERS && open.value.push(value);
    else if (open.value) open.value[open.key as string] = value;
  };
  const parents = (): Fields[] =>
    stack.flatMap(({ value, isArray }) => (isArray || !value ? [] : [value as Fields]));

  function take(token: string): void {
    const open = stack.at(-1);
    if (token === '{' || token === '[') {
      const isArray = token === '[';
      const value = !open ? root : isWanted(open) ? (isArray ? [] : {}) : undefined;
      stack.push({ value, isArray, key: isArray ? open?.key : undefined, first: position });
    } else if (token === '}' || token === ']') {
      const { value, isArray, first: opened } = stack.pop() as Open;
      const parent = stack.at(-1);
      isWhole = !parent;
      if (!parent) return;
      const range = { first: opened, last: position };
      if (value && (isArray || visitor.keep(value as Fields, parent.key as string, parents, range)))
        add(parent, value);
      if (!parent.isArray) parent.key = undefined;
    } else if (open && !open.isArray && open.key === undefined) {
      open.key = token.slice(1, -1);
    } else if (open) {
      if (isWanted(open)) add(open, JSON.parse(token));
      if (!open.isArray) open.key = undefined;
    }
  }

  /** Returns a token that the next piece will finish, or undefined if this is no JSON. */
  function feed(text: string): string | undefined {
    for (let at = 0; at < text.length && !isWhole; ) {
      const lead = text[at];
      if (lead === ' ' || lead === ',' || lead === ':' || lead === '\n' || lead === '\t') {
        at++;
        continue;
      }
      let end = at + 1;
      if (lead === '"') {
        end = endOfString(text, end);
        if (end < 0) return shortened(text.slice(at));
      } else if (lead !== '{' && lead !== '}' && lead !== '[' && lead !== ']') {
        SCALAR.lastIndex = at;
        if (!SCALAR.test(text)) return undefined;
        end = SCALAR.lastIndex;
        if (end === text.length) return end - at < MAX_STRING_LENGTH ? text.slice(at) : undefined;
      }
      if (stack.length > MAX_DEPTH) return undefined;
      take(text.slice(at, end));
      at = end;
    }
    return '';
  }

  try {
    for (; position < lines.length && !isWhole; position++) {
      const text = lines.at(position) as string;
      let rest: string | undefined = '';
      for (const piece of text.length < WHOLE_LINE_LENGTH ? [text] : lines.pieces(position))
        if (rest !== undefined) rest = feed(rest + piece);
      if (rest === undefined || (rest !== '' && feed(`${rest}\n`) !== '')) break;
    }
  } catch {
    // Another program's line has broken in. What was read until then stands.
  }
  return { root, last: Math.max(first, position - 1), isWhole };
}

/** The start of an unfinished string, cut at a space, which is in no escape. */
function shortened(open: string): string {
  if (open.length <= MAX_STRING_LENGTH) return open;
  const kept = open.slice(0, Math.max(1, open.lastIndexOf(' ', MAX_STRING_LENGTH)));
  return isEscaped(open, open.length) ? `${kept}\\` : kept;
}
