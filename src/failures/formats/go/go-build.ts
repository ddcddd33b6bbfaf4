import { compilerReport, UNDERLINE } from '../diagnostics.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, rowsAt, rowsFrom } from '../rows.js';

// `cart/cart.go:6:36: undefined: discount`. What tests and loggers print has no column.
const ERROR =
  /^(?:vet: )?(?<file>(?:\w:)?[^\s:]+\.go):(?<line>\d+):(?<column>\d+): (?<message>(?!too many errors).+)/;
const CLOSING = /^FAIL\s+\S+ \[(?:build|setup) failed\]|^\d+ issues:$|^g?make(?:\[\d+\])?: \*\*\* /;

/** `go build`, `go vet` and golangci-lint. */
export const goBuild: Format = {
  name: 'go build',
  clues: [...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => `.go:${digit}`), ' failed]', ' issues:', ': *** '],
  landmark: anyOf(ERROR, CLOSING),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = matching(marks, ERROR).map((opening) => {
      const sourceRows = UNDERLINE.test(lines.at(opening.at + 2) ?? '') ? 2 : 0;
      const belongs = (text: string, at: number) => at <= opening.at + sourceRows || text.startsWith('\t');
      return { opening, body: rowsFrom(lines, opening.at + 1, belongs) };
    });
    return compilerReport(printed, { closings: matching(marks, CLOSING) });
  },
};
