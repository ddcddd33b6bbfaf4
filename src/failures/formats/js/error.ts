import { type Place, present, type Thrown } from '../account.js';
import type { Lines } from '../format.js';
import { firstMatch, trimmed } from '../scan.js';

/** V8's `at f (a.js:1:2)`, vitest's `❯ f a.js:1:2`, ava's `› a.js:1:2`, and `at <Jasmine>`. */
const FRAME =
  /^(?:[❯›] .*:\d+(?::\d+)?$|at (?:.*(?:[:(]\d+|\))\)?(?: \{)?|<Jasmine>)$|\.\.\. \d+ lines matching)/;
const POSITION = /:(\d+)(?::\d+)?\)?(?: \{)?$/;
const FOREIGN = /node_modules|^node:|^internal\/|^native|<anonymous>|^(?:timers|events|module|vm)\.js$/;
/** A row of source: `> 39 | code`, `39| code`, or the `| ^` below the one that failed. */
const CODE = /^(?:> *)?\d+ ?\||^\|/;
const CARET = /^\|?\s*\^+$/;
const CAUSE = /^(?:Caused by:|\[cause\]:|Cause:$)/;
/** testing-library prints the whole document after its message. */
const DUMP = /^(?:Ignored nodes: |Here are the (?:accessible roles|matching elements)|<(?:body|html|div)\b)/;
const DIFF_LEGEND = /^[-+] (?:expected|actual|received|snapshot)\b/i;
/** mocha adds its own diff to the one in the message of Node's assertion. */
const SECOND_DIFF = /^\+ expected - actual$/;
/** Brackets alone, and source that a message quotes, as Prisma's do: `21 await …`. */
const FILLER = /^[[\]{}(),]+$|^(?:→ )?\d+ +[a-z}/]/;
const VALUE = /^(?:[-+](?!-|$)|(?:Expected|Received|Actual)\b)/;
const PROPERTIES = /^Serialized Error: /;

const FIRST_VALUES = 6;
const MAX_VALUES = 14;
const MAX_PROSE = 5;
const MAX_OTHER_FRAMES = 3;

/** The place in a frame, unless it is Node's or a package's. */
export function ownPlace(text: string, at: number): Place | undefined {
  const position = POSITION.exec(text);
  if (!position) return undefined;
  const before = text.slice(0, position.index);
  // A path may hold spaces and brackets: `at f (app/(shop)/my cart.js`.
  const opener = before.indexOf(' (');
  const start = opener >= 0 ? opener + 2 : before.startsWith('at ') ? 3 : before.lastIndexOf(' ') + 1;
  const file = before.slice(start).replace(/^(?:async )?(?:file:\/\/)?/, '');
  return FOREIGN.test(file) ? undefined : { at, file, line: Number(position[1]) };
}

/** An error as JavaScript's test runners print it: a message, values or a diff, source, frames and causes. */
export function readJsError(lines: Lines, first: number, last: number): Thrown {
  const opening = firstMatch(lines, /\S/, first, last);
  if (opening === undefined) return { evidence: { details: [] }, last: first - 1 };
  const values: number[] = [];
  const prose: number[] = [];
  const places: Place[] = [];
  let source: number | undefined;
  let cause: number | undefined;
  let properties: number | undefined;
  let part: 'message' | 'diff' | 'dump' | 'stack' = 'message';
  let recognised = opening;

  for (let at = opening + 1; at <= last; at++) {
    const text = trimmed(lines, at);
    if (text === '') continue;
    const isFrame = FRAME.test(text);
    if (isFrame || CODE.test(text)) {
      part = 'stack';
      recognised = at;
      const place = isFrame && places.length <= MAX_OTHER_FRAMES && ownPlace(text, at);
      if (place && !places.some(({ file, line }) => line === place.line && sameFile(file, place.file)))
        places.push(place);
      if (CARET.test(text)) source ??= at - 1;
    } else if (CAUSE.test(text)) {
      part = 'stack';
      cause = text === 'Cause:' ? Math.min(last, at + 1) : at;
      recognised = cause;
    } else if (PROPERTIES.test(text)) {
      properties ??= at;
    } else if (part === 'message' || part === 'diff') {
      if (part === 'message' ? DUMP.test(text) : SECOND_DIFF.test(text)) part = 'dump';
      else if (DIFF_LEGEND.test(text)) part = 'diff';
      if (part === 'dump') continue;
      if (VALUE.test(text)) values.push(at);
      else if (part === 'message' && !FILLER.test(text)) prose[Math.min(prose.length, MAX_PROSE - 1)] = at;
    }
  }

  const [place, ...callers] = places;
  const message = trimmed(lines, opening);
  const details = present(
    ...prose.slice(0, 2),
    ...values.slice(0, FIRST_VALUES),
    source,
    cause,
    // A long message, such as a database client's, ends with its reason.
    ...prose.slice(2).reverse(),
    ...callers.map(({ at }) => at),
    ...values.slice(FIRST_VALUES, MAX_VALUES),
    properties,
  );
  return {
    // `PrismaClientKnownRequestError:` starts its text on the next line.
    message: /^\S+:$/.test(message) ? `${message} ${trimmed(lines, prose[0])}`.trim() : message,
    file: place?.file,
    line: place?.line,
    evidence: { message: opening, place: place?.at, details },
    last: recognised,
  };
}

/** Playwright gives a place twice: as `../pages/a.ts`, then in full. */
function sameFile(a: string, b: string): boolean {
  return b.endsWith(a.replace(/^(?:\.\.?[/\\])+/, ''));
}
