import { cleanText } from '../../text/clean.js';
import { lanesOf } from '../../text/lanes.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import { firstWrittenColumn, type Line } from './lines.js';

const NEAR_BYTES = 2 * 1024;
const FAR_BYTES = 32 * 1024;
export const BARE_POSITION = /^\s+\d+:\d+ /;

/** The nearest line above that is indented less: a linter's file name, or a test's suite. */
export function headingOf(view: View, line: Line): { number: number; text: string } | undefined {
  if (line.indent <= 0 || line.number === 1) return undefined;
  // A bare `12:5` means nothing without its file, however far up that is.
  const isPosition = BARE_POSITION.test(line.text);
  const end = view.span(line.number).start - 1;
  const start = Math.max(0, end - (isPosition ? FAR_BYTES : NEAR_BYTES));
  const lanes = lanesOf(view);
  const above = cleanText(readBytes(view.source, start, end))
    .split('\n')
    .slice(start > 0 ? 1 : 0)
    .map((text) => (lanes.nameOf(text) === line.lane ? lanes.strip(text) : ''));
  // Right-aligned numbers shift a line by a column or two, so only the margin counts as less for those.
  const limit = isPosition ? 1 : line.indent;
  const at = above.findLastIndex((text) => firstWrittenColumn(text) >= 0 && firstWrittenColumn(text) < limit);
  return at < 0 ? undefined : { number: line.number - above.length + at, text: above[at] as string };
}
