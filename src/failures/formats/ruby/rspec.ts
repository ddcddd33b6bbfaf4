import type { LineRange } from '../../failure.js';
import { type Account, failureOf, gistOf, placesIn } from '../account.js';
import { UNDERLINE } from '../diagnostics.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import {
  indentOf,
  type Match,
  matching,
  partOf,
  type Row,
  rowsAt,
  rowsFrom,
  rowsUntil,
  spanOf,
} from '../rows.js';
import { lastMatch, stretchBefore } from '../scan.js';
import { testReport, totalOf } from '../tally.js';
import { ownRubyFrames, RUBY_FRAME } from './ruby-frames.js';

const HEADING = /^ +\d+\) (?<name>.+)/;
// What follows a heading. A pending example has its reason in between.
const LEAD = /^ +(?:Failure\/Error:|Got \d+ failures?\b|Expected pending )/;
const OUTSIDE = /^(?:An error occurred (?:while loading|in an? `)|While loading \S+ a )/;
const PENDING = /^Pending:(?: \(Failures listed here.*)?$/;
const RERUN = /^rspec '?(?<file>[^\s:[]+)(?::(?<line>\d+)|\[[\d:]+\]'?) # (?<name>.*)/;
const TOTAL =
  /^\d+ examples?, (?<failed>\d+) failures?(?:, \d+ pendings?)?(?:, (?<errors>\d+) errors? occurred.*)?$/;
const PROGRESS = / \(FAILED - \d+\)$/;

export const rspec: Format = {
  name: 'rspec',
  clues: [
    'Failure/Error',
    '1 failure',
    ' failures',
    'Pending:',
    'Expected pending',
    'An error occurred',
    'While loading',
    'rspec ',
    '(FAILED - ',
  ],
  landmark: anyOf(LEAD, OUTSIDE, PENDING, RERUN, TOTAL, PROGRESS),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const indented = (row: Row) => (text: string) => text === '' || indentOf(text) > indentOf(row.text);
    const headings = matching(
      rowsAt(
        lines,
        matching(marks, LEAD).map(({ at }) => at - 1),
      ),
      HEADING,
    );
    const reruns = matching(marks, RERUN);
    const rerunOf = new Map(reruns.map((row) => [row.groups.name, row]));
    const examples = headings.map((heading) => {
      const body = rowsFrom(lines, heading.at + 1, indented(heading));
      const account = readError(body);
      const rerun = rerunOf.get(heading.groups.name);
      const place = account.place ?? placesIn(rerun ? [rerun] : [], RERUN)[0];
      return failureOf(spanOf(heading, body), { ...account, name: partOf(heading, 'name'), place });
    });
    const totals = matching(marks, TOTAL);
    // parallel_tests adds a grand total, which has no time above it.
    const timed = totals.filter(({ at }) => lines.at(at - 1)?.startsWith('Finished in '));
    const outside = matching(marks, OUTSIDE).map((opening) => readOutsideError(lines, opening));
    return testReport(
      [...(examples.length > 0 ? examples : reruns.map(failureOfRerun)), ...outside],
      (timed.length > 0 ? timed : totals).map(totalOf),
      [
        ...[...reruns, ...matching(marks, PROGRESS)].map((row) => spanOf(row)),
        ...(reruns[0] ? stretchBefore(lines, /^Failed examples:$/, reruns[0].at, reruns[0].at - 2) : []),
        ...(headings[0] && totals.length > 0 ? progressAbove(lines, headings[0].at) : []),
        ...matching(marks, PENDING).map((row) => spanOf(row, rowsFrom(lines, row.at + 1, indented(row)))),
      ],
    );
  },
};

/** The titles or dots of the examples that ran, with what they printed. */
function progressAbove(lines: Lines, headingAt: number): LineRange[] {
  const start = lastMatch(
    lines,
    /^Randomized with seed|^Run options:|^(?:\S+ ){1,4}\S*rspec\b(?!-)/,
    0,
    headingAt,
  );
  return stretchBefore(lines, /^ {2,}\w|^[.F*]+$/, headingAt, start ?? 0);
}

function failureOfRerun(row: Match): ReportedFailure {
  return failureOf(spanOf(row), { name: partOf(row, 'name'), place: placesIn([row], RERUN)[0] });
}

function readOutsideError(lines: Lines, opening: Row): ReportedFailure {
  const body = rowsFrom(lines, opening.at + 1, (text) => /^(?:$|[\s#]|Failure\/Error:|[\w:]+:$)/.test(text));
  const loaded = /loading (\S+?)\.?(?: |$)/.exec(opening.text)?.[1];
  return failureOf(spanOf(opening, body), {
    ...readError(body),
    name: { at: opening.at, text: loaded ?? opening.text },
  });
}

function readError(body: Row[]): Account {
  const start = Math.max(
    0,
    body.findIndex(({ text }) => text.includes('Failure/Error:')),
  );
  const told = rowsUntil(body.slice(start), anyOf(RUBY_FRAME, /^\s*Shared Example Group/));
  const hasSource = told[0]?.text.includes('Failure/Error:');
  // Source of several lines starts below `Failure/Error:` and ends at a blank line.
  const gap = told.findIndex(({ at }, index) => at - index !== told[0]?.at);
  const sourceCount = !hasSource ? 0 : told[0]?.text.endsWith('Error:') && gap > 0 ? gap : 1;
  const source = told.slice(sourceCount > 1 ? 1 : 0, sourceCount);
  const [first, ...rest] = told.slice(sourceCount);
  // An exception's class has a line of its own.
  const [wording] = first && /^\s*[A-Z][\w:]*:$/.test(first.text) ? rest : [];
  const cause = body.findLastIndex(({ text }) => text.endsWith('--- Caused by: ---'));
  const frames = ownRubyFrames(cause < 0 ? body : body.slice(0, cause));
  const causeRows = cause < 0 ? [] : body.slice(cause + 1, cause + 3);
  // Rails wraps an error in one of its own, with the same words.
  const causeRepeats = wording?.text.endsWith(causeRows[1]?.text.replace(/^\s*#\s+/, '') ?? '\n');
  return {
    message: wording ? { at: wording.at, text: `${first?.text} ${wording.text.trim()}` } : first,
    place: frames[0],
    details: [
      first,
      ...gistOf(rest.filter(({ text }) => !UNDERLINE.test(text) && !text.includes('[Screenshot '))),
      ...source.slice(0, 5),
      ...(causeRepeats ? [] : causeRows),
      ...matching(body, /^\s+\d+\.\d+\) /).slice(0, 4),
      ...frames,
    ],
  };
}
