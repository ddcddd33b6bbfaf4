import type { Part } from '../reply/parts.js';
import type { UnsavedMiddle } from '../text/view.js';

/** The number in the whole output of a line of what memory held. */
export function trueLine(line: number, middle: UnsavedMiddle | undefined): number {
  return middle && line > middle.afterLine ? line + middle.lines : line;
}

/** Gives parts the output's true line numbers, and counts the unsaved lines as omitted. */
export function restoreLineNumbers(parts: Part[], middle: UnsavedMiddle): Part[] {
  const restored: Part[] = [];
  for (const part of parts.flatMap((whole) =>
    middle.lines > 0 ? splitAfter(whole, middle.afterLine) : [whole],
  )) {
    const moved = withMarks(
      { ...part, first: trueLine(part.first, middle), last: trueLine(part.last, middle) },
      (line) => trueLine(line, middle),
    );
    const previous = restored.at(-1);
    if (previous && previous.last + 1 < moved.first) {
      if (previous.kind === 'gap') previous.last = moved.first - 1;
      else if (moved.kind === 'gap') moved.first = previous.last + 1;
      else restored.push({ kind: 'gap', first: previous.last + 1, last: moved.first - 1 });
    }
    restored.push(moved);
  }
  return restored;
}

function splitAfter(part: Part, line: number): Part[] {
  if (part.kind !== 'lines' || line < part.first || line >= part.last) return [part];
  const count = line - part.first + 1;
  return [
    withMarks({ ...part, last: line, lines: part.lines.slice(0, count) }, (at) =>
      at <= line ? at : undefined,
    ),
    withMarks({ ...part, first: line + 1, lines: part.lines.slice(count) }, (at) =>
      at > line ? at : undefined,
    ),
  ];
}

/** Moves a part's remarks and cuts to other lines, or with no line drops them. */
function withMarks(part: Part, move: (line: number) => number | undefined): Part {
  const moved = <Mark extends { line: number }>(marks: Mark[]) =>
    marks.flatMap((mark) => {
      const line = move(mark.line);
      return line === undefined ? [] : { ...mark, line };
    });
  return {
    ...part,
    ...(part.remarks && { remarks: moved(part.remarks) }),
    ...(part.kind === 'lines' && part.cuts && { cuts: moved(part.cuts) }),
  };
}
