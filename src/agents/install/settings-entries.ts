import { getNodeValue, type Node } from 'jsonc-parser';
import { append, type JsonPath, nodeAt, parseJson, remove, replaceNode, textOf } from './json-text.js';

/** Something that spill puts in a settings file. */
export type Entry =
  | { kind: 'property'; path: string[]; value: string }
  | { kind: 'item'; path: string[]; value: string }
  /** Found again by its command, so that the user may change the rest. */
  | {
      kind: 'hook';
      path: string[];
      value: { matcher: string; hooks: [{ command: string; [key: string]: unknown }] };
    };

/** The objects and arrays that were empty before spill added to them, by path, as they were written. */
export type Blanks = Record<string, string>;

const keyOf = (path: JsonPath) => JSON.stringify(path);
const containerPath = ({ kind, path }: Entry) => (kind === 'property' ? path.slice(0, -1) : path);

/** Where the entry is now. */
export function locate(tree: Node, entry: Entry): JsonPath | undefined {
  const node = nodeAt(tree, entry.path);
  if (entry.kind === 'property') return node?.value === entry.value ? entry.path : undefined;
  for (const [index, item] of (node?.type === 'array' ? (node.children ?? []) : []).entries()) {
    if (entry.kind === 'item') {
      if (item.value === entry.value) return [...entry.path, index];
      continue;
    }
    const hooks = nodeAt(item, ['hooks'])?.children ?? [];
    const position = hooks.findIndex((hook) => getNodeValue(hook)?.command === entry.value.hooks[0].command);
    if (position >= 0) return [...entry.path, index, ...(hooks.length > 1 ? ['hooks', position] : [])];
  }
  return undefined;
}

/** Throws a `TypeError` if the file has something else where the entry needs an object or an array. */
export function addEntry(text: string, entry: Entry, blanks: Blanks): string {
  const tree = parseJson(text);
  const { path } = entry;
  let depth = containerPath(entry).length;
  while (!nodeAt(tree, path.slice(0, depth))) depth--;
  const container = nodeAt(tree, path.slice(0, depth)) as Node;
  const key = path[depth];
  const wanted = key === undefined ? 'array' : 'object';
  if (container.type !== wanted) {
    throw new TypeError(
      `${depth === 0 ? 'its content' : `"${path.slice(0, depth).join('.')}"`} is not an ${wanted}`,
    );
  }
  if (container.children?.length === 0) blanks[keyOf(path.slice(0, depth))] ??= textOf(text, container);
  const leaf = entry.kind === 'property' || key === undefined ? entry.value : [entry.value];
  const value = path.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), leaf);
  return append(text, container, key, value);
}

/** Also takes out the objects and arrays that were made for the entry, if they hold nothing else. */
export function removeEntry(text: string, entry: Entry, blanks: Blanks): string {
  let path = locate(parseJson(text), entry);
  let edited = text;
  while (path && path.length > 0) {
    edited = remove(edited, nodeAt(parseJson(edited), path) as Node);
    path = path.slice(0, -1);
    const container = nodeAt(parseJson(edited), path) as Node;
    const blank = blanks[keyOf(path)];
    const unspaced = (json: string) => json.replace(/\s/g, '');
    const left = unspaced(textOf(edited, container));
    if (blank !== undefined) return left === unspaced(blank) ? replaceNode(edited, container, blank) : edited;
    if (left.length > 2) break;
  }
  return edited;
}
