import { mostThatFit } from '../../reply/frame.js';
import type { View } from '../../text/view.js';

/** spill's own summary of an output's structure: a title, then one row for each item. */
export interface Outline {
  kind: 'diff' | 'listing' | 'json' | 'source' | 'markdown';
  title: string;
  rows: string[];
}

/** In a diff or a search, a bare line number would be taken for one of the file that is named beside it. */
export const RANGES_HINT = 'Ranges are lines of the saved output; read one with --lines.';

export type Fits = (outline: Outline) => boolean;

export interface Outliner {
  /** Larger output gets the ordinary excerpt, which keeps time and memory bounded. */
  maxBytes: number;
  /** The most of the excerpt's room that the outline may take. */
  roomShare: number;
  /** True if a failure's output can have this structure too, so that an unknown status is not enough. */
  needsSuccess?: boolean;
  /** A quick look at the first cleaned lines, so that other output is not read through. */
  mightApply(start: string): boolean;
  /** The fullest outline that fits; undefined if the structure is in any doubt. */
  outline(view: View, fits: Fits): Outline | undefined;
}

/** The outline of the most items that fits, given that more items never take less room. */
export function fullestFitting(
  maxItems: number,
  render: (items: number) => Outline,
  fits: Fits,
): Outline | undefined {
  const items = mostThatFit(maxItems, (count) => fits(render(count)));
  return items > 0 ? render(items) : undefined;
}
