import { failureOf, gistOf, placesIn } from '../account.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { indentOf, matching, partOf, rowsAt, rowsFrom, rowsUntil, spanOf, withoutPrefix } from '../rows.js';
import { testReport, totalOf } from '../tally.js';

const LEVEL = /^\[info\] ?/;
// `[info] - adds prices *** FAILED *** (12 milliseconds)`
const OPENING = /^(?:\[info\] )? *(?:- )?(?<name>\S.*) \*\*\* (?:FAILED|ABORTED) \*\*\*/;
const TOTAL = /^(?:\[info\] )?Tests: succeeded \d+, failed (?<failed>\d+), canceled /;
// `6 did not equal 5 (CartSpec.scala:12)`
const PLACE = / \((?<file>[\w$]+\.scala):(?<line>\d+)\)$/;

export const scalatest: Format = {
  name: 'scalatest',
  clues: ['*** FAILED', '*** ABORTED', 'Tests: succeeded'],
  landmark: anyOf(OPENING, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const bare = withoutPrefix(lines, LEVEL);
    const failures = matching(marks, OPENING).map((opening) => {
      const indent = indentOf(bare.at(opening.at) ?? '');
      const body = rowsFrom(bare, opening.at + 1, (text) => indentOf(text) > indent && !OPENING.test(text));
      const [message, ...rest] = rowsUntil(body, /^\s+at /);
      const ownFrame = /^\s+at (?!org\.scalatest|scala\.|java|sbt\.)[^(]+\((?<file>[^:()]+):(?<line>\d+)\)/;
      return failureOf(spanOf(opening, body), {
        name: partOf(opening, 'name'),
        message: message && { at: message.at, text: message.text.replace(PLACE, '') },
        place: placesIn(body, PLACE)[0] ?? placesIn(body, ownFrame)[0],
        details: [...gistOf(rest), matching(body, /^\s+Cause: /).at(-1)],
      });
    });
    return testReport(failures, matching(marks, TOTAL).map(totalOf));
  },
};
