import { present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { firstMatch, lastMatch } from '../scan.js';
import { eachValue, MAX_QUOTED_FAILURES, quotedFailure, textOf } from './quoted.js';
import { type Fields, walkJson } from './walk.js';

const KEYS = [
  'suites',
  'specs',
  'tests',
  'results',
  'errors',
  'title',
  'projectName',
  'status',
  'message',
  'stats',
  'unexpected',
];
const SETTING = /"(?:configFile|rootDir|forbidOnly)":/;
const MAX_LINES_TO_SETTINGS = 30;

/** `playwright test --reporter=json`. */
export const playwrightJson: Format = {
  name: 'playwright-json',
  clues: ['"config":'],
  landmark: /^(?:\{| +)"config": ?\{/,
  restates: ['playwright'],
  read: eachValue(readReport),
};

const firstOf = (list: unknown): Fields => (Array.isArray(list) && list[0]) || {};

function readReport(lines: Lines, first: number): Report | undefined {
  if (firstMatch(lines, SETTING, first, first + MAX_LINES_TO_SETTINGS) === undefined) return undefined;
  const failures: ReportedFailure[] = [];
  const { root, last, isWhole } = walkJson(lines, first, {
    keys: new Set(KEYS),
    keep({ status, projectName, results, message }, key, parents, range) {
      if (failures.length >= MAX_QUOTED_FAILURES) return key === 'stats';
      if (key === 'tests' && status === 'unexpected') {
        const titles = [projectName && `[${projectName}]`, ...parents().map(({ title }) => title)];
        const error = textOf(firstOf(firstOf(results).errors).message);
        failures.push(quotedFailure(titles.filter(Boolean).join(' › '), error, range));
      } else if (key === 'errors' && parents().length === 1) {
        // Such as a file that does not load. The totals leave it out.
        failures.push(quotedFailure('An error outside any test', textOf(message), range));
      }
      return key === 'results' || key === 'errors' || key === 'stats';
    },
  });
  return {
    failures,
    totals: isWhole ? present(lastMatch(lines, /^ *"unexpected": \d/, last - 5, last)) : [],
    statedCount: isWhole ? Number((root.stats as Fields | undefined)?.unexpected) : undefined,
    explained: [{ first, last }],
  };
}
