import { MAX_JUDGED_LENGTH } from './general/signals.js';

export interface SourceLocation {
  file: string;
  line: number;
  column?: number;
}

// `a.c:3:7`, `a.ts(3,7)`, `A.java:[3,7]` and `"a.py", line 3`. A path starts at the edge of a word, which rules out URLs.
const LOCATION =
  /(?<![^\s"'`([<=])(?:file:\/\/)?((?:[a-z]:)?[\w@~+./\\-]*\w\.[a-z]\w{0,7})(?::\[?|\(|", line )(\d{1,9})(?:[:,](\d{1,9}))?/i;

/** The first `file:line[:column]` in a cleaned line. */
export function parseLocation(text: string): SourceLocation | undefined {
  const [, file, line, column] = LOCATION.exec(text.slice(0, MAX_JUDGED_LENGTH)) ?? [];
  if (file === undefined) return undefined;
  return { file, line: Number(line), ...(column && { column: Number(column) }) };
}
