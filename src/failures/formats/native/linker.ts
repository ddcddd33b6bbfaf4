import { placesIn } from '../account.js';
import { compilerReport } from '../diagnostics.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, rowsAt, rowsFrom } from '../rows.js';

// GNU ld: "cart.c:(.text+0x14): undefined reference to `add'". Others: `ld.lld: error: undefined symbol: add`.
const ERROR =
  /: (?<message>(?:undefined reference to|multiple definition of) [`'‘][^'’]+['’]|(?<=error: )(?:undefined|duplicate) symbol: .+|(?<=ld: )(?:cannot find -l|library not found for -l)[^\s:]+)/;
// Apple's lists each under `Undefined symbols for architecture arm64:`.
const APPLE = /^ {2}(?<message>".+", referenced from):$/;
// With debugging information: `cart.c:9: undefined…`, or below the error, `>>> referenced by cart.c:9`.
const CALL = /(?:^|ld: |referenced by )(?<file>[^\s:]+\.\w+):(?<line>\d+)(?:: | |$)/;
const CLOSING = /ld returned \d+ exit status|linker command failed/;

/** One failure for each symbol, however many calls need it. */
export const linker: Format = {
  name: 'linker',
  clues: [
    'undefined reference',
    'undefined symbol',
    'multiple definition',
    'duplicate symbol',
    'cannot find -l',
    'library not found',
    'referenced from',
    'ld returned',
    'linker command',
  ],
  landmark: anyOf(ERROR, APPLE, CLOSING),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const readError = (opening: Match) => {
      const body = rowsFrom(
        lines,
        opening.at + 1,
        (text) => /^(?:>>> | {6}\S)/.test(text) && !ERROR.test(text),
      );
      const caller = matching(rowsAt(lines, [opening.at - 1]), /: [iI]n function /);
      return {
        opening,
        body,
        place: placesIn([opening, ...body], CALL)[0],
        details: [...caller, ...body.slice(0, 2)],
      };
    };
    const openings = [...matching(marks, ERROR), ...matching(marks, APPLE)];
    return compilerReport(openings.map(readError), { closings: matching(marks, CLOSING) });
  },
};
