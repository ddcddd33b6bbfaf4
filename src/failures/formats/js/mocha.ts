import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { joinRuns } from '../runs.js';
import { firstMatch, stretchBefore, trimmed } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const PASSING = /^ {1,4}\d+ passing(?: \(\d+\w+\))?$/;
const FAILING = /^ {1,4}(\d+) failing$/;
const ROW = /^ {2,}(?:[✓✔√] |\d+\) |- )|^ *[․.!,]+$/;
const NESTED_TITLE = /^ {7}(?: {2})*\S/;
const MAX_TITLE_LINES = 12;
/** The last failure has no end mark, but its first frame is seldom further off than this. */
const MAX_MESSAGE_LINES = 2000;

/** mocha's totals come first, then its numbered failures. Cypress and Hardhat print the same. */
export const mocha: Format = {
  name: 'mocha',
  clues: [' passing'],
  landmark: PASSING,
  read(lines, landmarks) {
    let lowest = 0;
    return joinRuns(
      landmarks.map((at, index) => {
        const report = readRun(lines, at, lowest, (landmarks[index + 1] ?? lines.length) - 1);
        lowest = (report.failures.at(-1)?.last ?? at) + 1;
        return report;
      }),
    );
  },
};

function readRun(lines: Lines, passing: number, lowest: number, limit: number): Report {
  const failing = firstMatch(lines, FAILING, passing + 1, passing + 2);
  const stated = countIn(lines.at(failing ?? -1), FAILING);
  const headings: number[] = [];
  for (let at = passing + 1; at <= limit && headings.length < stated; at++)
    if (lines.at(at)?.startsWith(`  ${headings.length + 1})`)) headings.push(at);
  // Only the next line shows that no "failing" was cut off, or broken into.
  const isWhole =
    failing !== undefined ||
    lines.at(passing + (lines.at(passing + 1)?.endsWith(' pending') ? 2 : 1))?.endsWith('failing') === false;
  return {
    failures: headings.map((first, index) => readFailure(lines, first, headings[index + 1], limit)),
    totals: present(passing, failing),
    statedCount: isWhole ? stated : undefined,
    explained: stretchBefore(lines, ROW, passing, lowest),
  };
}

function readFailure(lines: Lines, first: number, next: number | undefined, limit: number): ReportedFailure {
  const last = next === undefined ? endOfStack(lines, first, limit) : next - 1;
  // Each enclosing suite has a line, and the test's own ends in a colon.
  const reach = Math.min(last, first + MAX_TITLE_LINES);
  let titleEnd = firstMatch(lines, /:$/, first, reach) ?? first;
  // So may a suite's, but titles are indented further than a message.
  while (titleEnd < reach && NESTED_TITLE.test(lines.at(titleEnd + 1) as string))
    titleEnd = firstMatch(lines, /:$/, titleEnd + 1, reach) ?? reach;
  const titles = Array.from({ length: titleEnd - first + 1 }, (_, at) => first + at);
  const name = titles
    .map((at) => trimmed(lines, at))
    .filter(Boolean)
    .join(' ')
    .replace(/^\d+\) ?|:$/g, '');
  const thrown = readJsError(lines, titleEnd + 1, last);
  thrown.evidence.details.push(...titles.slice(0, -1));
  return failedTest(name, thrown, { first, last }, titleEnd);
}

function endOfStack(lines: Lines, first: number, limit: number): number {
  const reach = Math.min(limit, first + MAX_MESSAGE_LINES);
  let end = first;
  // Three blank lines end the report. Without them, only what is indented is surely the failure's.
  for (let at = first + 1, blanks = 0; at <= reach && blanks < 3; at++) {
    const text = lines.at(at) as string;
    blanks = text === '' ? blanks + 1 : 0;
    if (text.startsWith('    ')) end = at;
    else if (text !== '' && /^ +at /.test(lines.at(end) as string)) break;
  }
  return end;
}
