import type { LineRange } from '../../failure.js';
import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { oncePerTest, readRuns } from '../runs.js';
import { firstMatch, lastMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const TOTALS = /^Test Suites: .*\d+ total$/;
/** `FAIL src/a.test.js (5.1 s)`; a project's name may precede the path. vitest's rows have ` > ` or `[ … ]`. */
const FILE_ROW =
  /^ ?(PASS|FAIL) {1,2}((?:[^>[]+ )?\S+\.[cm]?\w{2,6})(?: \([\d.]+ ?m?s[^)]*\)| \(\d+ MB heap size\))?$/;
const HEADING = /^ {2}● (\S.*)/;
const SUMMARY = 'Summary of all failing tests';
const SUITE_FAILED = 'Test suite failed to run';
/** Bullets that head no failure. */
const NOTICE = /^(?:Console$|process\.exit called|Validation (?:Warning|Error)|Deprecation Warning)/;
/** Reasons for exit 1 that are no test's failure, and stand among the tests' output. */
const OTHER_REASON =
  /^(?:Jest: |\s*(?:● +)?Cannot log after tests are done|ReferenceError: You are trying to)/;

interface Entry extends ReportedFailure {
  suite: string;
  isSuite: boolean;
}

export const jest: Format = {
  name: 'jest',
  clues: [
    ' ● ',
    'm● ',
    'FAIL ',
    'PASS ',
    'Suites: ',
    SUMMARY,
    'Jest: ',
    'Cannot log after',
    'You are trying to',
  ],
  landmark: anyOf(TOTALS, FILE_ROW, HEADING, OTHER_REASON, /^Summary of all failing tests$/),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, { first }) => readRun(lines, run, first)),
};

function readRun(lines: Lines, run: number[], lowest: number): Report | undefined {
  const end = run.at(-1) as number;
  const hasTotals = TOTALS.test(lines.at(end) as string);
  const tests = hasTotals ? firstMatch(lines, /^Tests: .*\d+ total$/, end + 1, end + 2) : undefined;
  const summary = run.find((at) => lines.at(at) === SUMMARY) ?? lines.length;
  const all = readEntries(lines, run);
  if (!hasTotals && !all.some(({ suite }) => suite !== '')) return undefined;

  // The summary repeats every failure. It is the whole account when the log's start is lost.
  const before = all.filter(({ first }) => first < summary);
  const repeated = all.filter(({ first }) => first > summary);
  const entries = repeated.length > before.length ? repeated : before;
  const brokenSuites = new Set(entries.filter(({ isSuite }) => isSuite).map(({ suite }) => suite)).size;
  const stated = tests === undefined ? undefined : countIn(lines.at(tests), /(\d+) failed/) + brokenSuites;
  const { failures } = oncePerTest(entries, stated, ({ suite, name }) => `${suite} ${name}`);
  const hasEverySuite =
    new Set(entries.map(({ suite }) => suite)).size === countIn(lines.at(end), /(\d+) failed/);

  const stretches = run.slice(0, -1).map((first, index) => ({ first, last: (run[index + 1] as number) - 1 }));
  return {
    failures,
    totals: hasTotals ? present(end, tests) : [],
    statedCount: hasEverySuite ? stated : undefined,
    explained: [
      ...all,
      ...printedBefore(lines, run[0] as number, lowest),
      ...stretches.filter(({ first }) => !OTHER_REASON.test(lines.at(first) as string)),
    ],
  };
}

/** With `--verbose`, what a file's tests log comes before its row. */
function printedBefore(lines: Lines, row: number, lowest: number): LineRange[] {
  return stretchBefore(lines, /^ {2}console\.\w+$/, row, lowest).map(({ first }) => ({ first, last: row }));
}

function readEntries(lines: Lines, run: number[]): Entry[] {
  const entries: Entry[] = [];
  let row: { at: number; suite: string } | undefined;
  for (const [index, first] of run.entries()) {
    const text = lines.at(first) as string;
    const [, status, path] = FILE_ROW.exec(text) ?? [];
    if (path) row = status === 'FAIL' ? { at: first, suite: path.trim() } : undefined;
    const title = HEADING.exec(text)?.[1];
    if (!title || NOTICE.test(title)) continue;

    const next = run[index + 1];
    // A console that wraps its lines puts the rest of a long title below it.
    const isWrapped = /^\S/.test(lines.at(first + 1) ?? '') && lines.at(first + 2) === '';
    const last = endOfIndented(lines, first + (isWrapped ? 1 : 0), (next ?? lines.length) - 1);
    const thrown = readJsError(lines, first + (isWrapped ? 2 : 1), last);
    const suite = row?.suite ?? '';
    const isSuite = title === SUITE_FAILED;
    const name = isSuite ? suite || title : isWrapped ? `${title} ${lines.at(first + 1)}` : title;
    const failure = failedTest(name, thrown, { first, last }, isSuite ? row?.at : first);
    if (thrown.file === undefined && row) {
      failure.file = suite.split(' ').at(-1);
      failure.evidence.place = row.at;
    } else if (row && !suite.endsWith(thrown.file as string)) failure.evidence.details.push(row.at);
    entries.push({ suite, isSuite, ...failure });
  }
  return entries;
}

/** A failure's lines are indented, but for the rest of one that was wrapped. */
function endOfIndented(lines: Lines, first: number, limit: number): number {
  let at = first + 1;
  while (at <= limit && (!/^\S/.test(lines.at(at) as string) || isWrappedRest(lines, at))) at++;
  return lastMatch(lines, /\S/, first, at - 1) ?? first;
}

function isWrappedRest(lines: Lines, at: number): boolean {
  return (
    (lines.at(at - 1) as string).length >= 60 &&
    /^ {4}|^$/.test(lines.at(at + 1) ?? 'end') &&
    at + 2 < lines.length
  );
}
