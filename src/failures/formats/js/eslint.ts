import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { countIn } from '../tally.js';

/** `  12:3  error  Message  rule`, or from `next lint`, `12:3  Error: Message  rule`. */
const ERROR = /^ *(\d+):\d+ +(?:error {2}|Error: ) *(.+)/;
const TOTALS = /^[✖×?] \d+ problems? \((\d+) errors?, \d+ warnings?\)$/;
const PATH = /^(?:\.?\/|[A-Za-z]:\\)?[^\s:][^:]*\.\w+$/;
const PROBLEM = /^ *\d+:\d+ /;
const RULE = / {2}([\w@/-]+)$/;

/** ESLint's default, "stylish": each file's path, then its problems. */
export const eslint: Format = {
  name: 'eslint',
  clues: ['  error', '31merror', '  Error: ', ' problem'],
  landmark: anyOf(ERROR, TOTALS),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { closes: TOTALS }, (run, room) => readRun(lines, run, room.first)),
};

function readRun(lines: Lines, run: number[], lowest: number): Report {
  const failures: ReportedFailure[] = [];
  let heading: number | undefined;
  for (const [index, at] of run.entries()) {
    const [, line, text] = ERROR.exec(lines.at(at) as string) ?? [];
    if (text === undefined) continue;
    heading = headingAbove(lines, at, run[index - 1] ?? lowest) ?? heading;
    const message = text.replace(/ {2,}/g, '  ');
    const evidence = { message: at, place: heading, details: [] };
    const file = lines.at(heading ?? -1);
    failures.push({
      message,
      file,
      line: Number(line),
      kindKey: RULE.exec(message)?.[1],
      first: at,
      last: at,
      evidence,
    });
  }
  const end = run.at(-1) as number;
  if (!TOTALS.test(lines.at(end) as string)) return { failures, totals: [] };
  // With no errors, the warnings may be why it failed.
  const first = failures[0]?.evidence.place;
  const explained = first === undefined ? [] : [{ first, last: end - 1 }];
  return { failures, totals: [end], statedCount: countIn(lines.at(end), TOTALS), explained };
}

/** A message of many lines may have one that looks like a path, but no problem follows it. */
function headingAbove(lines: Lines, row: number, lowest: number): number | undefined {
  for (let at = row - 1; at >= lowest; at--)
    if (PATH.test(lines.at(at) as string) && PROBLEM.test(lines.at(at + 1) as string)) return at;
  return undefined;
}
