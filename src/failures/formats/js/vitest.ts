import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { oncePerTest, readRuns } from '../runs.js';
import { firstMatch, lastMatch, trimmed } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const START = /^ (?:RUN|DEV|RERUN) {2}v?\S/;
const TOTALS = /^ ?Test Files {2}(?:\d|no tests)/;
const SECTION = /^[⎯?-]+ (?:Failed (Tests|Suites) (\d+)|Unhandled Errors) [⎯?-]+$/;
const HEADING = /^ FAIL {2}(.+)/;
const SEPARATOR = /^[⎯?]+\[\d+\/\d+\][⎯?]$/;
const UNHANDLED = /^⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯+$/;
const ROW = /^ +[✓×❯↓] /;
const FAILED_ROW = /^ +× (.+?)(?: \d+ms)?(?: \(retry x\d+\))?$/;

export const vitest: Format = {
  name: 'vitest',
  clues: [
    ' RUN  ',
    ' RUN \x1b',
    ' DEV ',
    'RERUN ',
    ' FAIL ',
    'Failed Tests',
    'Failed Suites',
    'Unhandled Errors',
    'Test Files',
  ],
  landmark: anyOf(START, TOTALS, SECTION, HEADING),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { opens: START, closes: TOTALS }, (run, room) =>
      readRun(lines, run, room.last + 1),
    ),
};

function readRun(lines: Lines, run: number[], nextRun: number): Report | undefined {
  const matching = (pattern: RegExp) => run.filter((at) => pattern.test(lines.at(at) as string));
  const [start] = matching(START);
  const [totals] = matching(TOTALS);
  const sections = matching(SECTION);
  // The heading alone could be jest's.
  if (start === undefined && totals === undefined && sections.length === 0) return undefined;
  const end = totals ?? nextRun;
  const headings = matching(HEADING).filter((at) => start === undefined || at > (sections[0] ?? end));
  const entries = readEntries(lines, headings, end);

  const tests =
    totals === undefined ? undefined : firstMatch(lines, /^ +Tests {2}(?:no tests|.*\(\d+\))$/, end, end + 2);
  const errors = totals === undefined ? undefined : firstMatch(lines, /^ +Errors {2}\d/, end, end + 4);
  const suites = sections.reduce((sum, at) => sum + countIn(lines.at(at), /Suites (\d+)/), 0);
  // Without the log's start, the failed suites may be lost, which only their heading counts.
  const isWhole =
    (start !== undefined && headings.length === matching(HEADING).length) ||
    countIn(lines.at(end), /(\d+) failed/) === filesOf(entries);
  const stated =
    tests !== undefined && isWhole ? countIn(lines.at(tests), /(\d+) failed/) + suites : undefined;
  const { failures, echoes } = oncePerTest(entries, stated);

  const rowsEnd = start === undefined ? undefined : lastMatch(lines, ROW, start, (sections[0] ?? end) - 1);
  const report = {
    totals: present(totals, tests, errors),
    explained: [
      ...echoes,
      ...sections.filter((at) => lines.at(at)?.includes('Failed')).map((at) => ({ first: at, last: at })),
      ...(start === undefined
        ? []
        : [{ first: start, last: sections[0] ? sections[0] - 1 : (rowsEnd ?? start) }]),
    ],
  };
  const unhandled = sections.find((at) => lines.at(at)?.includes('Unhandled'));
  if (failures.length > 0) return { ...report, failures, statedCount: stated };
  if (unhandled !== undefined) return { ...report, failures: readUnhandled(lines, unhandled, end) };
  return {
    ...report,
    failures: totals === undefined ? readRows(lines, start ?? end, end) : [],
    statedCount: stated,
  };
}

const filesOf = (entries: ReportedFailure[]) =>
  new Set(entries.map(({ name }) => name?.split(' > ')[0])).size;

/** Tests that threw the same error are listed together, above it. */
function readEntries(lines: Lines, headings: number[], end: number): ReportedFailure[] {
  const entries: ReportedFailure[] = [];
  let group: number[] = [];
  for (const [index, at] of headings.entries()) {
    group.push(at);
    const limit = (headings[index + 1] ?? end) - 1;
    if (limit === at && index + 1 < headings.length) continue;
    const separator = firstMatch(lines, SEPARATOR, at, limit);
    const thrown = readJsError(lines, at + 1, (separator ?? limit + 1) - 1);
    for (const first of group) {
      const name = trimmed(lines, first).replace(/^FAIL +| \[ .* \]$/g, '');
      const evidence = { ...thrown.evidence, details: [...thrown.evidence.details] };
      const file = thrown.file ?? name.split(' > ')[0]?.split(' ').at(-1);
      entries.push(
        failedTest(
          name,
          { ...thrown, file, evidence },
          { first, last: separator ?? Math.max(at, thrown.last) },
        ),
      );
    }
    group = [];
  }
  return entries;
}

/** Errors that no test owns. Where every test passed, they are why the run failed. */
function readUnhandled(lines: Lines, from: number, end: number): ReportedFailure[] {
  const failures: ReportedFailure[] = [];
  for (let first = firstMatch(lines, UNHANDLED, from, end); first !== undefined; ) {
    const next = firstMatch(lines, UNHANDLED, first + 1, end);
    const last = (next ?? end) - 1;
    const thrown = readJsError(lines, first + 1, last);
    thrown.evidence.details.push(...present(firstMatch(lines, /^This error originated in /, first, last)));
    failures.push(failedTest(trimmed(lines, first).replace(/⎯+ | ⎯+/g, ''), thrown, { first, last }));
    first = next;
  }
  return failures;
}

/** A run that was killed has only its rows: `× name 4ms`, then `→ message`. */
function readRows(lines: Lines, start: number, end: number): ReportedFailure[] {
  const failures: ReportedFailure[] = [];
  for (let at = start; at < end; at++) {
    const name = FAILED_ROW.exec(lines.at(at) as string)?.[1];
    if (!name) continue;
    const message = /^→ (.*)/.exec(trimmed(lines, at + 1))?.[1];
    const last = message ? at + 1 : at;
    failures.push({
      name,
      message,
      first: at,
      last,
      evidence: { name: at, message: message ? last : undefined, details: [] },
    });
  }
  return failures;
}
