import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, stretchBefore, trimmed } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

/** The row may go on with the error's message: `✘ [fail]: loads Error thrown in test`. */
const FAILED = /^ {2}[✘×] \[fail\]: (.+)/;
const TOTALS = /^ {2}\d+ (?:test|hook)s? failed$/;
const RULE = /^ {2}─$/;
const ROW = /^ {2}[✔✘×√-] /;
/** Its own excerpt of the source: `a.js:4`, then `4: code` among its neighbours. */
const EXCERPT = /^ {2}(\S+):(\d+)$/;

export const ava: Format = {
  name: 'ava',
  clues: ['[fail]: ', ' test failed', ' tests failed'],
  landmark: anyOf(FAILED, TOTALS),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, room) => readRun(lines, run, room.first, room.last)),
};

function readRun(lines: Lines, run: number[], lowest: number, limit: number): Report | undefined {
  const rows = run.filter((at) => FAILED.test(lines.at(at) as string));
  if (rows.length === 0) return undefined;
  const totals = run.slice(rows.length);
  const end = totals[0] ?? limit;
  const rule = firstMatch(lines, RULE, rows.at(-1) as number, end);
  // The failures follow in the order of their rows, each under its title.
  const titles: number[] = [];
  for (let at = (rule ?? end) + 1; at < end && titles.length < rows.length; at++) {
    const row = `${FAILED.exec(lines.at(rows[titles.length] as number) as string)?.[1]} `;
    if (lines.at(at - 1) === '' && lines.at(at) && row.startsWith(`${lines.at(at)?.slice(2)} `))
      titles.push(at);
  }
  const failures = rows.map((row, index): ReportedFailure => {
    const title = titles[index];
    if (title !== undefined)
      return readFailure(lines, title, (titles[index + 1] ?? end) - 1, totals.length > 0);
    const name = FAILED.exec(lines.at(row) as string)?.[1];
    return { name, first: row, last: row, evidence: { name: row, details: [] } };
  });
  const statedCount = totals.map((at) => countIn(lines.at(at), /(\d+)/))[0];
  return { failures, totals, statedCount, explained: stretchBefore(lines, ROW, rule ?? end, lowest) };
}

function readFailure(lines: Lines, first: number, last: number, isClosed: boolean): ReportedFailure {
  const [, file, line] = EXCERPT.exec(lines.at(first + 2) ?? '') ?? [];
  const source = file ? firstMatch(lines, new RegExp(`^ +${line}: `), first, last) : undefined;
  const body = source === undefined ? first + 1 : (firstMatch(lines, /^$/, source, last) ?? source);
  // A thrown error is inspected first, then printed with its stack.
  const thrown = readJsError(lines, firstMatch(lines, /^ {2}\w*Error: /, body, last) ?? body, last);
  thrown.evidence.details.push(...present(source));
  return failedTest(trimmed(lines, first), thrown, {
    first,
    last: isClosed ? last : Math.max(first, thrown.last),
  });
}
