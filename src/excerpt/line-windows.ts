import { cleanText } from '../text/clean.js';
import { bytesOmittedMarker, type ShownLine, type Span, safeCut } from '../text/long-line.js';
import { readBytes } from '../text/source.js';
import type { View } from '../text/view.js';

/** Fewer bytes than this cost less than the marker that would stand for them. */
const LEAST_OMITTED_BYTES = 40;

/** Some parts of a long line, with a marker for each stretch between them. */
export function showWindows(view: View, line: number, windows: readonly Span[]): ShownLine {
  const whole = view.span(line);
  const within = (offset: number) =>
    offset >= whole.end ? whole.end : safeCut(view.source, Math.max(whole.start, offset), whole.start);
  const omitted: Span[] = [];
  let shownUpTo = whole.start;
  for (const window of [
    ...windows.toSorted((a, b) => a.start - b.start),
    { start: whole.end, end: whole.end },
  ]) {
    const start = within(window.start);
    if (start - shownUpTo >= LEAST_OMITTED_BYTES) omitted.push({ start: shownUpTo, end: start });
    shownUpTo = Math.max(shownUpTo, within(window.end));
  }
  const textBetween = (start: number, end: number) => cleanText(readBytes(view.source, start, end));
  const pieces = omitted.map(
    (cut, at) => textBetween(omitted[at - 1]?.end ?? whole.start, cut.start) + bytesOmittedMarker(cut),
  );
  return {
    text: view.outgoing(pieces.join('') + textBetween(omitted.at(-1)?.end ?? whole.start, whole.end)),
    omitted,
  };
}
