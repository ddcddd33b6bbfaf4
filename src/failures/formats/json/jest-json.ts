import { present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { firstMatch } from '../scan.js';
import { eachValue, MAX_QUOTED_FAILURES, quotedFailure, textOf } from './quoted.js';
import { walkJson } from './walk.js';

const KEYS = [
  'numFailedTests',
  'testResults',
  'assertionResults',
  'status',
  'fullName',
  'failureMessages',
  'name',
  'message',
];

/** `jest --json`, and `vitest --reporter=json`, which follows it. */
export const jestJson: Format = {
  name: 'jest-json',
  clues: ['"numFailedTest', '"numTotalTest'],
  landmark: /^(?:\{| +)"num(?:Failed|Total)Test/,
  restates: ['jest', 'vitest'],
  read: eachValue(readReport),
};

function readReport(lines: Lines, first: number): Report {
  const failures: ReportedFailure[] = [];
  let beforeFile = 0;
  let brokenSuites = 0;
  const { root, last, isWhole } = walkJson(lines, first, {
    keys: new Set(KEYS),
    keep({ status, fullName, failureMessages, name, message }, key, _, range) {
      const isFile = key === 'testResults';
      if (status === 'failed' && failures.length < MAX_QUOTED_FAILURES) {
        const [error] = Array.isArray(failureMessages) ? failureMessages : [];
        if (!isFile) failures.push(quotedFailure(textOf(fullName).trim(), textOf(error), range));
        else if (failures.length === beforeFile) {
          // A file that failed with no failed test did not load.
          failures.push(quotedFailure(textOf(name), textOf(message), range));
          brokenSuites++;
        }
      }
      if (!isFile) return false;
      for (const failure of failures.slice(beforeFile)) failure.file ||= textOf(name);
      beforeFile = failures.length;
      return false;
    },
  });
  return {
    failures,
    totals: present(firstMatch(lines, /"numFailedTests"/, first, last)),
    statedCount: isWhole ? Number(root.numFailedTests) + brokenSuites : undefined,
    explained: [{ first, last }],
  };
}
