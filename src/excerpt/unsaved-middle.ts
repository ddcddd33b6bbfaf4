import type { Part } from '../reply/parts.js';
import type { UnsavedMiddle } from '../text/view.js';

/** Gives parts the output's true line numbers, and counts the unsaved lines as omitted. */
export function restoreLineNumbers(parts: Part[], { afterLine, lines }: UnsavedMiddle): Part[] {
  const renumber = (line: number) => (line > afterLine ? line + lines : line);
  const restored: Part[] = [];
  for (const part of parts.flatMap((whole) => (lines > 0 ? splitAfter(whole, afterLine) : [whole]))) {
    const moved = { ...part, first: renumber(part.first), last: renumber(part.last) };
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
    { ...part, last: line, lines: part.lines.slice(0, count) },
    { ...part, first: line + 1, lines: part.lines.slice(count) },
  ];
}
