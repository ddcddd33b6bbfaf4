import { groupBy } from '../../../group-by.js';
import type { LineRange } from '../../failure.js';
import { failureOf } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { after, anyOf } from '../pattern.js';
import { distinct, matching, type Row, rowsAt, rowsFrom, spanOf, withoutPrefix } from '../rows.js';
import { runsOf, testReport, totalOf } from '../tally.js';
import { EPILOGUE, EPILOGUE_CLUES, MAVEN_LEVEL, routineOfBuild } from './jvm-build.js';
import { readJvmTrace } from './jvm-trace.js';
import { keyOf, readSummary } from './surefire-summary.js';

// `com.shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!`; before 3.0, `adds(com.shop.CartTest)  Time…`.
const OPENING = /^(?!Tests run: )(?<title>\S.*?)(?: --| ) Time elapsed: [\d.,]+ \w+ +<<< (?:FAILURE|ERROR)!$/;
const CLASS_TOTAL = /^Tests run: \d+, Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: \d+, Time /;
const TOTAL =
  /^Tests run: \d+, Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: \d+(?:, Flakes: \d+)?$/;
const RESULTS = /^Results ?:$/;
const CRASH = /^(?:Crashed tests:|.*The forked VM terminated)/;
const MARK = anyOf(OPENING, CLASS_TOTAL, TOTAL, RESULTS, CRASH);

/** Maven's Surefire and Failsafe, which print each failure as it happens and again under `Results:`. */
export const surefire: Format = {
  name: 'surefire',
  clues: [
    '<<< FAILURE',
    '<<< ERROR',
    'Skipped: ',
    'Results:',
    'Results :',
    'Crashed tests',
    'forked VM',
    ...EPILOGUE_CLUES,
  ],
  landmark: anyOf(after(MAVEN_LEVEL, MARK), EPILOGUE),
  read(lines, landmarks) {
    const bare = withoutPrefix(lines, MAVEN_LEVEL);
    const marks = rowsAt(bare, landmarks);
    const runs = runsOf(bare, landmarks, TOTAL).map((run) => readRun(lines, run));
    const failures = runs.flatMap((run) => run.failures);
    const explained = runs.flatMap((run) => run.explained);
    const lastTests = matching(marks, anyOf(CLASS_TOTAL, TOTAL)).at(-1)?.text ?? '';
    return testReport(
      failures,
      matching(marks, TOTAL).map(totalOf),
      failures.length > 0 ? [...explained, ...routineOfBuild(lines, marks)] : explained,
      TOTAL.test(lastTests) && matching(marks, CRASH).length === 0,
    );
  },
};

function readRun(lines: Lines, marks: Row[]): { failures: ReportedFailure[]; explained: LineRange[] } {
  const bare = withoutPrefix(lines, MAVEN_LEVEL);
  const printed: ReportedFailure[] = [];
  const explained: LineRange[] = [];
  let testClass = '';
  marks.forEach((mark, index) => {
    const title = OPENING.exec(mark.text)?.groups?.title;
    if (title) printed.push(readFailure(lines, { at: mark.at, text: title }, testClass));
    const [classTotal] = matching([mark], CLASS_TOTAL).map(totalOf);
    if (!classTotal) return;
    testClass = / in ([\w.$]+)$/.exec(mark.text)?.[1] ?? '';
    const since = classTotal.failed === 0 ? marks[index - 1]?.at : mark.at;
    explained.push({ first: startOfClass(bare, mark.at, since ?? -1, testClass), last: mark.at });
  });
  const [total] = matching(marks, TOTAL).map(totalOf);
  const results = matching(marks, RESULTS).at(-1);
  if (!results) return { failures: printed, explained };

  const summary = readSummary(bare, results.at + 1, MARK);
  // A test that is run again is printed again, and one that then passes is a flake.
  const failures =
    total && printed.length > total.failed
      ? distinct(printed, ({ name }) => name).filter(({ name = '' }) => !summary.flakes.has(keyOf(name)))
      : printed;
  const unmatched = groupBy(summary.failures, ({ name = '' }) => keyOf(name));
  for (const failure of failures) {
    failure.evidence.mention = unmatched.get(keyOf(failure.name ?? ''))?.shift()?.first;
  }
  const isShort = failures.length < (total?.failed ?? 0);
  return {
    failures: isShort ? [...failures, ...[...unmatched.values()].flat()] : failures,
    explained: [...explained, ...printed, { first: results.at, last: summary.last }],
  };
}

/** The line `Running com.shop.CartTest`, which is followed by what the class printed. */
function startOfClass(lines: Lines, end: number, since: number, testClass: string): number {
  for (let at = end - 1; at > since; at--) {
    if (lines.at(at)?.startsWith(`Running ${testClass}`)) return at;
  }
  return end;
}

function readFailure(lines: Lines, title: Row, reportedClass: string): ReportedFailure {
  const [, method, inBrackets] = /^(.+)\(((?:[a-z]\w*\.)+[\w$]+|[A-Z]\w*Test)\)$/.exec(title.text) ?? [];
  const qualified = /^(?:[a-z]\w*\.)+[A-Z][\w$]*/.exec(title.text)?.[0];
  const testClass = qualified ?? inBrackets ?? reportedClass;
  const isWholeName = qualified || !testClass || title.text.startsWith(testClass);
  const name = { at: title.at, text: isWholeName ? title.text : `${testClass}.${method ?? title.text}` };
  // A message may hold blank lines, but the first one after a frame ends the trace.
  const body = rowsFrom(lines, title.at + 1, (text, at) =>
    text === ''
      ? !/^\s+(?:at |\.\.\. )/.test(lines.at(at - 1) ?? '') && lines.at(at - 1) !== ''
      : !MAVEN_LEVEL.test(text) && !MARK.test(text) && !text.startsWith('Running '),
  );
  return failureOf(spanOf(title, body), { name, ...readJvmTrace(body, testClass) });
}
