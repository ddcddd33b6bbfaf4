import { detached } from '../../text/detached.js';
import type { ByteSource } from '../../text/source.js';
import { decodeLiteral, visitJson } from './json-tokens.js';

/** All the values found at one path, with the elements of an array taken together. */
export interface Shape {
  /** In jq's syntax. */
  path: string;
  depth: number;
  types: Set<string>;
  /** The fewest and the most elements or keys. */
  sizes?: [min: number, max: number];
  sample?: string | number | boolean;
  children: Map<string, Shape>;
  /** An object whose values are taken together, as an array's are. */
  isTable?: boolean;
}

const MAX_DEPTH = 8;
const MAX_SHAPES_PER_DEPTH = 1000;
/** An object with this many keys, all holding objects, is a table by id. */
const TABLE_KEYS = 24;
const ANY_KEY = '[]';
const MAX_KEY_LENGTH = 60;

/** Undefined unless the text is exactly one JSON value. The value itself is never built, to save memory. */
export function jsonShape(source: ByteSource): Shape | undefined {
  const root: Shape = { path: '', depth: 0, types: new Set(), children: new Map() };
  const open: { shape?: Shape; size: number; key?: string }[] = [];
  const shapeCounts: number[] = [];

  const enter = (type: string): Shape | undefined => {
    const container = open.at(-1);
    if (container) container.size++;
    const shape = container ? container.shape && childOf(container.shape, container.key) : root;
    shape?.types.add(type);
    return shape;
  };
  const childOf = (parent: Shape, givenKey: string | undefined): Shape | undefined => {
    if (parent.children.size === TABLE_KEYS) collapseIfTable(parent);
    const key = parent.isTable ? undefined : givenKey;
    const id = key ?? ANY_KEY;
    const depth = parent.depth + 1;
    const known = parent.children.get(id);
    if (known || depth > MAX_DEPTH) return known;
    shapeCounts[depth] = (shapeCounts[depth] ?? 0) + 1;
    if (shapeCounts[depth] > MAX_SHAPES_PER_DEPTH) return undefined;
    const child: Shape = { path: parent.path + pathStep(key), depth, types: new Set(), children: new Map() };
    parent.children.set(detached(id), child);
    return child;
  };
  const close = () => {
    const { shape, size = 0 } = open.pop() ?? {};
    if (shape)
      shape.sizes = [Math.min(size, shape.sizes?.[0] ?? size), Math.max(size, shape.sizes?.[1] ?? size)];
  };

  const isJson = visitJson(source, {
    open: (type) => open.push({ shape: enter(type), size: 0 }),
    close,
    key(literal) {
      const container = open.at(-1);
      if (container) container.key = literal;
    },
    value(type, literal) {
      const shape = enter(type);
      if (shape && type !== 'null') shape.sample ??= decodeLiteral(literal);
    },
  });
  return isJson ? root : undefined;
}

/** Keeps the first key as an example, and leaves the rest to one path. */
function collapseIfTable(shape: Shape): void {
  const children = [...shape.children];
  if (!children.every(([, { types }]) => types.has('object'))) return;
  shape.isTable = true;
  shape.children = new Map(
    children.slice(0, 1).map(([id, child]) => [id, { ...child, children: new Map() }]),
  );
}

function pathStep(literal: string | undefined): string {
  if (literal === undefined) return ANY_KEY;
  const key = String(decodeLiteral(literal));
  return key.length <= MAX_KEY_LENGTH && /^[a-z_]\w*$/i.test(key)
    ? `.${key}`
    : `[${JSON.stringify(key.slice(0, MAX_KEY_LENGTH))}]`;
}
