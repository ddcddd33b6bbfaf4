import { formatCount, pluralize } from '../../text/format.js';
import { jsonShape, type Shape } from './json-shape.js';
import { fullestFitting, type Outline, type Outliner } from './outliner.js';

const SAMPLE_LENGTH = 40;

/** One large JSON value: its keys, its arrays' lengths and a sample of each value. */
export const jsonOutliner: Outliner = {
  maxBytes: 16 * 1024 * 1024,
  roomShare: 0.7,
  // The second test rules out a log of one value to a line.
  mightApply: (start) => /^\s*(?:\{\s*"|\[\s*[[{"\dtfn-])/.test(start) && !/^[^\n]*[}\]]\n[{[]/.test(start),

  outline(view, fits) {
    const root = jsonShape(view.source);
    if (!root) return undefined;
    const inOrder = flatten(root);
    const shallowFirst = inOrder.toSorted((a, b) => a.depth - b.depth);
    const render = (count: number): Outline => {
      const listed = new Set(shallowFirst.slice(0, count));
      const more =
        count < inOrder.length ? ` (${pluralize(inOrder.length - count, 'more path')} not listed)` : '';
      const title = `one JSON value, by path${more}. These paths work with jq on the full output.`;
      return { kind: 'json', title, rows: inOrder.filter((shape) => listed.has(shape)).map(describe) };
    };
    return fullestFitting(inOrder.length, render, fits);
  },
};

function flatten(shape: Shape): Shape[] {
  return [shape, ...[...shape.children.values()].flatMap(flatten)];
}

function describe({ path, types, sizes, sample }: Shape): string {
  const [min, max] = sizes ?? [0, 0];
  const items = pluralize(max, types.has('array') ? 'item' : 'key');
  const size = sizes ? ` of ${min === max ? '' : `${formatCount(min)} to `}${items}` : '';
  const short =
    typeof sample === 'string' && sample.length > SAMPLE_LENGTH
      ? `${sample.slice(0, SAMPLE_LENGTH)}…`
      : sample;
  const example = sample === undefined ? '' : `, such as ${JSON.stringify(short)}`;
  return `${path.startsWith('.') ? '' : '.'}${path}: ${[...types].join(' or ')}${size}${example}`;
}
