import { compilerReport } from '../diagnostics.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, rowsAt, rowsFrom, rowsNear, spanOf } from '../rows.js';
import { totalOf } from '../tally.js';

// `Cart.cs(2,36): error CS0103: The name… [/src/Shop.csproj]`, or with no place, `CSC : error CS5001: …`.
// tsc writes its errors alike, and has a format of its own.
const ERROR =
  /^ *(?:\d+>)?(?<file>[^\s(][^(]*?(?:\(x86\)[^(]*)?)(?:\((?<line>\d+)(?:,(?<column>\d+))?[\d,]*\) ?| ): (?:fatal )?error (?!TS)(?<message>[A-Z]+\d+: .*?)(?: \[[^[\]]+proj[^[\]]*\])?$/;
const WARNING = /: warning (?!TS)[A-Z]+\d+: /;
// MSVC explains an error below it.
const NOTE = /\([\d,]+\): (?:note|message) ?: /;
const TOTAL = /^ +(?<failed>\d+) Error\(s\)$|^Build failed with (?<errors>\d+) error\(s\)/;

/** The compilers under MSBuild: C#, F#, Visual Basic and MSVC. */
export const msbuild: Format = {
  name: 'msbuild',
  clues: [': error ', 'fatal error ', 'error\x1b', 'error(s)'],
  landmark: anyOf(ERROR, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = matching(marks, ERROR).map((opening) => ({
      opening,
      body: rowsFrom(lines, opening.at + 1, (text) => NOTE.test(text) && !ERROR.test(text)),
    }));
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      totals: matching(marks, TOTAL)
        .map(totalOf)
        .filter(({ failed }) => failed > 0),
      explained: rowsNear(lines, WARNING, landmarks).map((row) => spanOf(row)),
    });
  },
};
