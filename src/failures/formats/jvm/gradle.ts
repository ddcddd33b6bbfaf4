import { failureOf } from '../account.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, partOf, type Row, rowsAt, rowsFrom, rowsNear, spanOf } from '../rows.js';
import { testReport, totalOf } from '../tally.js';
import { EPILOGUE, EPILOGUE_CLUES, routineOfBuild } from './jvm-build.js';
import { readJvmTrace } from './jvm-trace.js';

const OTHER_EVENT = /^ {0,4}(?![>:\s])(?<name>.+) (?:PASSED|SKIPPED|STANDARD_OUT|STANDARD_ERROR)$/;
// `CartTest > adds() FAILED`, but not `> Task :test FAILED`. The test-logger plugin indents it and adds a time.
const FAILED = /^ {0,4}(?!BUILD |[>:\s])(?<name>.+) FAILED(?: \([\d.ms ]+\))?$/;
const TOTAL = /^\d+ tests? completed, (?<failed>\d+) failed/;
const EVENT = anyOf(FAILED, OTHER_EVENT);
const EXCEPTION = /^\s+(?:[a-z]\w*\.)+[A-Z][\w$]*(?:$|:| at )/;

export const gradle: Format = {
  name: 'gradle',
  clues: ['FAILED', ' completed, ', ...EPILOGUE_CLUES],
  landmark: anyOf(FAILED, TOTAL, EPILOGUE),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const totals = matching(marks, TOTAL).map(totalOf);
    const failures = matching(marks, FAILED).flatMap((event) => {
      const name = partOf(event, 'name');
      const body = bodyOf(lines, event);
      // Other runners end a line with FAILED too.
      const isTest = EXCEPTION.test(body[0]?.text ?? '') || (totals.length > 0 && name.text.includes(' > '));
      if (!isTest) return [];
      const [testClass = ''] = name.text.split(' > ');
      return failureOf(spanOf(event, body), { name, ...readJvmTrace(body, testClass) });
    });
    if (failures.length === 0 && totals.length === 0) return undefined;
    const failed = new Set(failures.map(({ name }) => name));
    const events = matching(rowsNear(lines, OTHER_EVENT, landmarks), OTHER_EVENT);
    const quiet = events.filter(({ groups }) => !failed.has(groups.name));
    return testReport(failures, totals, [
      ...quiet.map((event) => spanOf(event, bodyOf(lines, event))),
      ...(failures.length > 0 ? routineOfBuild(lines, marks) : []),
    ]);
  },
};

function bodyOf(lines: Lines, event: Row): Row[] {
  return rowsFrom(lines, event.at + 1, (text) => /^(?:$|\t| {2})/.test(text) && !EVENT.test(text));
}
