import { failureOf, fewFrames, gistOf, placesIn } from '../account.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, partOf, rowsAt, rowsFrom, rowsUntil, spanOf } from '../rows.js';
import { testReport, totalOf } from '../tally.js';

// `  1) test adds prices (CartTest)`
const OPENING = /^ {0,2}\d+\) (?<name>(?:test|doctest|property) .+ \([A-Z][\w.]*\))$/;
const TOTAL =
  /^(?:\d+ (?:doctests?|propert(?:y|ies)|tests?), )+(?<failed>\d+) failures?(?:, \d+ \w+)*(?: \(\d+ excluded\))?$/;
// `(shop 0.1.0) lib/cart.ex:3: Cart.load/1`
const FRAME =
  /^ +(?:\((?!elixir|ex_unit|stdlib|ecto|phoenix|plug|db_connection)[^)]+\) )?(?<file>[^\s:(]+\.\w+):(?<line>\d+)(?::|$)/;

export const exunit: Format = {
  name: 'exunit',
  clues: [') test ', ') doctest ', ') property ', '1 failure', ' failures'],
  landmark: anyOf(OPENING, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const failures = matching(marks, OPENING).map((opening) => {
      const body = rowsFrom(lines, opening.at + 1, (text) => text === '' || text.startsWith('     '));
      // The first line says where the test starts.
      const [start, ...told] = rowsUntil(body, /^ +(?:stacktrace:|The following output was logged:)$/);
      const frames = fewFrames(placesIn(body.slice(told.length + 1), FRAME));
      return failureOf(spanOf(opening, body), {
        name: partOf(opening, 'name'),
        message: told[0],
        place: frames[0] ?? placesIn(start ? [start] : [], FRAME)[0],
        details: [...gistOf(told), ...frames],
      });
    });
    // Other runners word their totals alike, but not the line above.
    const totals = matching(marks, TOTAL).filter(({ at }) => lines.at(at - 1)?.startsWith('Finished in '));
    return testReport(failures, totals.map(totalOf));
  },
};
