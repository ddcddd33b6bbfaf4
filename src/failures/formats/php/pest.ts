import { failureOf, fewFrames, gistOf, placesIn } from '../account.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, rowsAt, rowsFrom, rowsUntil, spanOf } from '../rows.js';
import { stretchBefore } from '../scan.js';
import { testReport, totalOf } from '../tally.js';

// `   FAILED  Tests\Feature\CartTest > it adds prices      QueryException`; in Pest 1, `  • Tests\…`.
const OPENING = /^ {2,3}(?:FAILED |•) (?<title>\w+\\\S.*)/;
const TOTAL = /^ {2}Tests: +(?!.* total$)(?:\d+ [a-z]+, )*?(?:(?<failed>\d+) failed|\d+ passed)/;
const RESULT = /^ {2}[✓⨯] /;
const FRAME = /^ {2}(?:at|\d+) +(?<file>[^\s:]+):(?<line>\d+)$/;
const END = anyOf(OPENING, TOTAL, /^ *─{10}/);

/** Pest and `php artisan test`, which share a printer. */
export const pest: Format = {
  name: 'pest',
  clues: [' FAILED ', 'Tests:', '• Tests'],
  landmark: anyOf(OPENING, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const failures = matching(marks, OPENING).map((opening) => {
      const body = rowsFrom(lines, opening.at + 1, (text) => !END.test(text));
      const [message, ...rest] = rowsUntil(body, FRAME).filter(
        ({ text }) => !/^(?:#\d+ |Stack trace:)/.test(text),
      );
      const frames = fewFrames(
        placesIn(body, FRAME).filter(({ file }) => !/(?:^|[/\\])vendor[/\\]/.test(file)),
      );
      // The source that is shown is that of the first frame.
      const isOwnSource = placesIn(body, FRAME)[0]?.at === frames[0]?.at;
      return failureOf(spanOf(opening, body), {
        name: { at: opening.at, text: opening.groups.title?.split('  ')[0] ?? '' },
        message,
        place: frames[0],
        details: [...gistOf(rest), isOwnSource ? matching(body, /^ +➜ /)[0] : undefined, ...frames],
      });
    });
    return testReport(
      failures,
      matching(marks, TOTAL).map(totalOf),
      stretchBefore(lines, RESULT, failures[0]?.first ?? 0, 0),
    );
  },
};
