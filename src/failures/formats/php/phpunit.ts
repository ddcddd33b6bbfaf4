import type { LineRange } from '../../failure.js';
import { type Account, failureOf, fewFrames, gistOf, placesIn } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import {
  distinct,
  matching,
  partOf,
  type Row,
  rowsAt,
  rowsFrom,
  rowsUntil,
  spanOf,
  withoutPrefix,
} from '../rows.js';
import { nextText } from '../scan.js';
import { runsOf, testReport, totalOf } from '../tally.js';

const SECTION = /^There (?:was 1|were \d+) (?<subject>[\w ]+):$|^\d+ tests? triggered \d+ [\w ]+:$/;
const FAILING = /^(?:PHPUnit )?(?:error|failure)s?$/;
// With `--testdox`, a failure is a row with its report in a gutter below.
const TESTDOX = /^ ✘ (?<name>.+?)(?: \[?[\d.]+ ms\]?)?$/;
const GUTTER = /^ +[│┐├╵┴] ?/;
const TOTAL =
  /^Tests: \d+, Assertions: \d+(?:, Errors: (?<errors>\d+))?(?:, Failures: (?<failed>\d+))?|^OK \(\d+ tests?, \d+ assertions?\)/;
const END = anyOf(SECTION, TOTAL, /^(?:--|FAILURES!|ERRORS!|WARNINGS!|OK, but .*)$/);
const FRAME = /^(?<file>(?:\w:|phar:|phpvfscomposer:)?[^\s:]*[/\\][^:]+):(?<line>\d+)$/;

export const phpunit: Format = {
  name: 'phpunit',
  clues: ['There w', ' triggered ', 'Assertions: ', ' assertion)', ' assertions)', ' ✘ '],
  landmark: anyOf(SECTION, TOTAL, TESTDOX),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const explained: LineRange[] = [];
    const failures = runsOf(lines, landmarks, TOTAL).flatMap((run) => {
      const listed = matching(run, SECTION).flatMap((section) => {
        const entries = readSection(lines, section);
        if (FAILING.test(section.groups.subject ?? '')) return entries;
        // Risky tests, warnings and deprecations are news only when nothing failed.
        if (entries.length > 0)
          explained.push({ first: section.at, last: entries.at(-1)?.last ?? section.at });
        return [];
      });
      const documented = matching(run, TESTDOX).flatMap((row) => readTestdox(lines, partOf(row, 'name')));
      for (const failure of documented) explained.push(failure);
      return listed.length > 0
        ? listed
        : distinct(documented, ({ name, file, line }) => [name, file, line].join());
    });
    return testReport(failures, matching(marks, TOTAL).map(totalOf), failures.length > 0 ? explained : []);
  },
};

function readSection(lines: Lines, section: Row): ReportedFailure[] {
  const entries: ReportedFailure[] = [];
  // A message may hold a numbered list of its own, so only the next number opens an entry.
  let at = nextText(lines, section.at);
  while (lines.at(at)?.startsWith(`${entries.length + 1}) `)) {
    const next = `${entries.length + 2}) `;
    const body = rowsFrom(lines, at + 1, (text) => !text.startsWith(next) && !END.test(text));
    // A data set's values may hold addresses of objects, which differ between runs.
    const text =
      lines
        .at(at)
        ?.replace(/^\d+\) /, '')
        .replace(/( with data set (?:#\d+|"[^"]*")) \(.*/, '$1') ?? '';
    // JUnit 4 words its sections alike, and names a test `adds(com.shop.CartTest)`.
    if (/^[\w$]+(?:\[.*\])?\([\w.$]+\)$/.test(text)) break;
    const span = spanOf({ at }, body);
    entries.push(failureOf(span, { name: { at, text }, ...readError(body) }));
    at = nextText(lines, span.last);
  }
  return entries;
}

function readTestdox(lines: Lines, name: Row): ReportedFailure[] {
  const { last } = spanOf(
    name,
    rowsFrom(lines, name.at + 1, (text) => GUTTER.test(text)),
  );
  if (last === name.at) return [];
  const body = rowsFrom(withoutPrefix(lines, GUTTER), name.at + 1, (_, at) => at <= last);
  return [failureOf({ first: name.at, last }, { name, ...readError(body) })];
}

function readError(body: Row[]): Account {
  const [message, ...rest] = rowsUntil(body, FRAME);
  const cause = body.findLastIndex(({ text }) => text === 'Caused by');
  const frames = placesIn(rowsUntil(body, /^Caused by$/), FRAME).filter(
    ({ file }) => !/[/\\]vendor[/\\]|^phar:/.test(file),
  );
  // The outermost frame is the test, and code in another tree, such as WordPress, is not the project's.
  const root = /^(?:[/\\][^/\\]+){2}(?=[/\\].*[/\\])/.exec(frames.at(-1)?.file ?? '')?.[0] ?? '';
  const own = fewFrames(frames.filter(({ file }) => file.startsWith(root)));
  // Laravel puts the exception behind a failed request, with its whole trace, into the message.
  const said = rest.filter(({ text }) => !/^(?:#\d+ |Stack trace:|-{10})/.test(text));
  return {
    message,
    place: own[0],
    details: [...gistOf(said), cause < 0 ? undefined : body[cause + 1], ...own],
  };
}
