import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, lastMatch, stretchBefore, trimmed } from '../scan.js';
import { countIn } from '../tally.js';
import { readDiagnostics } from './yaml-and-comments.js';

const START = /^TAP version \d+$/;
const NOT_OK = /^ *not ok(?: \d+)?(?: -)?(?: (.*))?$/;
const EXCUSED = /# (?:TODO|SKIP)\b/i;
const PASSED = /^# pass +\d+$/;
/** node:test, tape and mocha end with `# pass` and `# fail`, and Perl with its own words. */
const TOTALS = /^# (?:pass +\d+$|Looks like you failed \d+ test)/;
const ROW = /^ *(?:(?:not )?ok \d|# Subtest|\.\.\.$)|^TAP version/;
const PLAN = /^1\.\.(\d+)$/;
/** A file that died has printed why in the comments above its row. */
const MAX_CRASH_LINES = 60;
const LAST_ROWS = 5;

/** The Test Anything Protocol. */
export const tap: Format = {
  name: 'tap',
  clues: ['not ok', '# pass', '# Looks like you', 'TAP version'],
  landmark: anyOf(START, NOT_OK, TOTALS),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, room) =>
      readRun(lines, run, room.first, room.last + 1),
    ),
};

function readRun(lines: Lines, run: number[], lowest: number, nextRun: number): Report | undefined {
  const end = run.find((at) => TOTALS.test(lines.at(at) as string));
  const rows = run.filter(
    (at) => NOT_OK.test(lines.at(at) as string) && !EXCUSED.test(lines.at(at) as string),
  );
  if (end === undefined && rows.length === 0) return readPassing(lines, run[0] as number, nextRun - 1);
  const entries = rows.map((row, index) => readEntry(lines, row, (rows[index + 1] ?? end ?? nextRun) - 1));
  if (end === undefined && !rows.some((at) => /not ok \d/.test(lines.at(at) as string))) return undefined;
  const explained = [
    ...entries.map(({ failure }) => failure),
    ...stretchBefore(lines, ROW, end ?? (run.at(-1) as number), lowest),
  ];
  const failures = entries
    .filter(({ isSuite, isParent }) => !(isSuite && isParent))
    .map(({ failure }) => failure);
  if (end === undefined) {
    const isWhole = fulfilsPlan(lines, lowest, run.at(-1) as number, nextRun - 1);
    return { failures, totals: [], statedCount: isWhole ? failures.length : undefined, explained };
  }
  if (!PASSED.test(lines.at(end) as string))
    return { failures, totals: [end], statedCount: countIn(lines.at(end), /failed (\d+)/), explained };

  const failed = firstMatch(lines, /^# (?:fail +\d+|ok)$/, end, end + 3);
  const cancelled = firstMatch(lines, /^# cancelled [1-9]/, end, end + 3);
  const brokenSuites = entries.filter(({ isSuite, isParent }) => isSuite && !isParent).length;
  const stated =
    countIn(lines.at(failed ?? -1), /(\d+)/) + countIn(lines.at(cancelled ?? -1), /(\d+)/) + brokenSuites;
  return {
    failures,
    totals: present(end, failed, cancelled),
    statedCount: failed === undefined ? undefined : stated,
    explained,
  };
}

/** A run with no failure and no totals may have died. Its last rows say where, and the rest are no news. */
function readPassing(lines: Lines, start: number, limit: number): Report | undefined {
  if (!START.test(lines.at(start) as string)) return undefined;
  const last = (lastMatch(lines, ROW, start, limit) ?? start) - LAST_ROWS;
  const statedCount = fulfilsPlan(lines, start, start, limit) ? 0 : undefined;
  return { failures: [], totals: [], statedCount, explained: [{ first: start, last }] };
}

function readEntry(lines: Lines, row: number, limit: number) {
  const { isSuite, isParent, ...thrown } = readDiagnostics(lines, row, limit);
  const name = (NOT_OK.exec(lines.at(row) as string)?.[1] ?? '').replace(/ # time=\S+$| in \d+ms$/, '');
  const failure: ReportedFailure = failedTest(name, thrown, { first: row, last: Math.max(row, thrown.last) });
  if (thrown.message === 'test failed') {
    const above = lastMatch(lines, /^(?! *#)/, row - MAX_CRASH_LINES, row - 1) ?? row - MAX_CRASH_LINES;
    const crash = firstMatch(lines, /^ *# [\w.]*Error\b/, above, row);
    if (crash !== undefined) failure.message = trimmed(lines, crash).slice(2);
    failure.evidence.message = crash ?? failure.evidence.message;
  }
  return { failure, isSuite, isParent };
}

/** Without totals, the plan (`1..12`, first or last) and a last row of that number show that nothing is missing. */
function fulfilsPlan(lines: Lines, lowest: number, lastFailure: number, limit: number): boolean {
  const plan = firstMatch(lines, PLAN, lowest, limit);
  if (plan === undefined || lastMatch(lines, PLAN, plan, limit) !== plan) return false;
  const lastRow = lastMatch(lines, /^(?:not )?ok \d/, lastFailure, limit);
  const startsAtOne = firstMatch(lines, /^(?:not )?ok 1\b/, lowest, limit) !== undefined;
  return startsAtOne && countIn(lines.at(lastRow ?? -1), /ok (\d+)/) === countIn(lines.at(plan), PLAN);
}
