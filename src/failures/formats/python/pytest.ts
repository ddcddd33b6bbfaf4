import type { Format, Lines, Report } from '../format.js';
import { anyOf } from '../pattern.js';
import { joinRuns } from '../runs.js';
import { lastMatch } from '../scan.js';
import { countIn } from '../tally.js';
import { matchRows } from './pytest-failures.js';
import { failureOfRow, keyOf, type Row, summaryRow, verboseRow } from './pytest-rows.js';
import { readSections, type Sections, START, TOTALS } from './pytest-sections.js';

const PROGRESS = /\[[ \d/%]+\](?:$| [A-Z])|\b(?:PASSED|FAILED|SKIPPED|XFAIL)\b|^\S+\.py [.FEsx]+$/;
const SUMMARY_ROW = /^(?:FAILED|ERROR|PASSED|SKIPPED|XFAIL|XPASS|!!!+) /;

export const pytest: Format = {
  name: 'pytest',
  clues: [
    ...[
      'test session starts',
      '= FAILURES',
      '= ERRORS',
      '= PASSES',
      '= RERUNS',
      '= short test summary',
      '= warnings summary',
    ],
    // Where a log that lost its start takes up.
    ...['__ test', '__ ERROR'],
    // The totals end like `12 passed in 0.12s`. A bare "passed" is on every row of a verbose run too.
    ...[
      'sed',
      'failed',
      'skipped',
      'deselected',
      'warning',
      'warnings',
      'error',
      'errors',
      'ran',
      'rerun',
    ].map((word) => `${word} in `),
    ...['[31m in ', '[32m in ', '[33m in '],
  ],
  landmark: anyOf(
    /^=+ (?:test session starts|FAILURES|ERRORS|PASSES|RERUNS|short test summary info|warnings summary) =+$|^_+ (?:[Tt]est|ERROR )(?!\S*\.py:).* _+$/,
    TOTALS,
  ),
  read(lines, landmarks) {
    const runs: (Report | undefined)[] = [];
    let start: number | undefined;
    let readTo = -1;
    for (const at of landmarks) {
      if (at <= readTo) continue;
      if (START.test(lines.at(at) as string)) {
        if (start !== undefined) runs.push(readCutOff(lines, start, at));
        start = at;
        continue;
      }
      const sections = readSections(lines, at);
      runs.push(readRun(lines, sections, { start, previousEnd: readTo, firstSection: at }));
      start = undefined;
      readTo = sections.last;
    }
    if (start !== undefined) runs.push(readCutOff(lines, start, lines.length));
    return joinRuns(runs);
  },
};

interface Extent {
  start: number | undefined;
  previousEnd: number;
  firstSection: number;
}

function readRun(
  lines: Lines,
  sections: Sections,
  { start, previousEnd, firstSection }: Extent,
): Report | undefined {
  const { totals } = sections;
  const text = lines.at(totals ?? -1);
  const stated =
    text === undefined ? undefined : countIn(text, /(\d+) failed/) + countIn(text, /(\d+) error/);
  let rows = totals === firstSection ? rowsAbove(lines, totals) : sections.rows;
  if (rows.length < (stated ?? 1)) {
    const verbose = verboseRows(lines, start ?? previousEnd + 1, firstSection);
    const summarised = new Set(rows.map(keyOf));
    rows = [...rows, ...verbose.filter((row) => !summarised.has(keyOf(row)))];
  }
  const failures = matchRows(lines, sections, rows);
  const isSure = start !== undefined || totals !== undefined || lines.at(firstSection)?.startsWith('=');
  if (!isSure && failures.every(({ line }) => line === undefined)) return undefined;
  return {
    failures,
    totals: totals === undefined ? [] : [totals],
    statedCount: stated,
    explained: [
      ...progress(lines, start, firstSection),
      ...sections.routine,
      ...rows.map(({ at }) => ({ first: at, last: at })),
    ],
  };
}

function readCutOff(lines: Lines, start: number, end: number): Report {
  const failures = verboseRows(lines, start, end).map(failureOfRow);
  return { failures, totals: [], explained: progress(lines, start, end) };
}

/** From the start to the last row. What follows that, such as an internal error, is no test's output. */
function progress(lines: Lines, start: number | undefined, end: number) {
  return start === undefined
    ? []
    : [{ first: start, last: lastMatch(lines, PROGRESS, start, end - 1) ?? start }];
}

function verboseRows(lines: Lines, first: number, end: number): Row[] {
  const rows: Row[] = [];
  for (let at = first; at < end; at++) {
    const row = verboseRow(lines.at(at) as string, at);
    if (row) rows.push(row);
  }
  return rows;
}

/** What `| tail` leaves of the summary. */
function rowsAbove(lines: Lines, totals: number): Row[] {
  const rows: (Row | undefined)[] = [];
  for (let at = totals - 1; SUMMARY_ROW.test(lines.at(at) ?? ''); at--)
    rows.push(summaryRow(lines.at(at) as string, at));
  return rows.filter((row) => row !== undefined).reverse();
}
