import { failedTest } from '../account.js';
import type { Format, Lines, Report } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, lastMatch, trimmed } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const MESSAGE = /^ {2}Message:$/;
const HEADING = /^\d+\) |^Suite error: /;
const TOTALS = /^\d+ specs?, (\d+) failures?/;

export const jasmine: Format = {
  name: 'jasmine',
  clues: ['  Message:', ' specs, ', ' spec, '],
  landmark: anyOf(MESSAGE, TOTALS),
  read(lines, landmarks) {
    const own = landmarks.filter(
      (at) => TOTALS.test(lines.at(at) as string) || HEADING.test(lines.at(at - 1) ?? ''),
    );
    return readRuns(lines, own, { closes: TOTALS }, (run) => readRun(lines, run));
  },
};

function readRun(lines: Lines, run: number[]): Report {
  const totals = run.filter((at) => TOTALS.test(lines.at(at) as string));
  const failures = run.slice(0, run.length - totals.length).map((at) => {
    const end = firstMatch(lines, /^\S/, at, lines.length) ?? lines.length;
    const last = lastMatch(lines, /\S/, at, end - 1) as number;
    const thrown = readJsError(lines, at + 1, last);
    thrown.evidence.details = thrown.evidence.details.filter((detail) => trimmed(lines, detail) !== 'Stack:');
    return failedTest(trimmed(lines, at - 1).replace(HEADING, ''), thrown, { first: at - 1, last });
  });
  return { failures, totals, statedCount: totals.map((at) => countIn(lines.at(at), TOTALS))[0] };
}
