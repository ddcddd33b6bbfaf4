import type { LineRange } from '../../failures/failure.js';
import { formatCount, formatSize, oneLine } from '../../text/format.js';
import { MAX_COUNTED_BYTES } from '../../text/shapes/counter.js';
import { shapesOf } from '../../text/shapes/shapes.js';
import type { View } from '../../text/view.js';

/** A shorter gap is not worth a description's tokens. */
const MIN_FOLDED_LINES = 100;
const MIN_SHARE = 0.6;
const EXAMPLE_LENGTH = 50;
/** It would take up most of an example. */
const LEADING_TIME = /^\[?[\d/-]{0,10}[T ]?\d\d:\d\d:\d\d\S* /;

/** For the markers of an excerpt: what most of a gap's lines were, as in `2,976 like "CC obj/cart.o"`. */
export function gapDescriber(view: View): (gap: LineRange) => string | undefined {
  const shapes = shapesOf(view);
  return ({ first, last }) => {
    const size = last - first + 1;
    const { commonest, overwritten = 0 } = (size >= MIN_FOLDED_LINES && shapes.tally(first, last)) || {};
    if (overwritten >= size * MIN_SHARE) return `${formatCount(overwritten)} were drawn over`;
    if (!commonest || commonest.count < size * MIN_SHARE) return undefined;
    const example = view
      .text(commonest.line, EXAMPLE_LENGTH * 8)
      .trim()
      .replace(/\s+/g, ' ')
      .replace(LEADING_TIME, '…');
    return `${formatCount(commonest.count)} like "${oneLine(example, EXAMPLE_LENGTH)}"`;
  };
}

export const UNREAD_NOTE = `only the first ${formatSize(MAX_COUNTED_BYTES)} were read for rare lines`;
