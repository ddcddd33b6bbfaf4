import type { LineRange } from '../../failure.js';
import { failureOf } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { indentOf, matching, type Row, rowsFrom, rowsNear, rowsOfRun, spanOf } from '../rows.js';
import { nextText, stretchBefore } from '../scan.js';
import { runsOf, type Total, testReport } from '../tally.js';
import { GO_PANIC, innermost, parentsOf, readGoOutput } from './go-output.js';

// Under `-v`, says whose output follows.
const TURN = /^=== (?:RUN|CONT|NAME|PAUSE) +(?<name>\S+)$/;
// Output without a final newline may come before a result.
const RESULT = /--- (?<result>FAIL|PASS|SKIP): (?<name>\S+)(?: \([\d.]+(?:s| seconds)\))?$/;
// gotestsum lists failures at its end, as `=== FAIL: cart TestTotal (0.00s)`.
const LISTED = /^=== (?<result>FAIL): \S+ (?<name>\S+) (?:\(re-run \d+\) )?\([\d.]+s\)$/;
const PACKAGE =
  /^(?<verdict>ok |FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|(?<unbuilt>\[(?:build|setup) failed\]))|^DONE \d+ (?:tests|runs)/;
const MARK = anyOf(TURN, RESULT, LISTED, PACKAGE);
const VERDICT = /^(?:PASS|FAIL|exit status \d+|coverage: .*)$/;
const NO_NEWS = /^(?:PASS|FAIL|\? .*\[no test files\])$/;

interface Test {
  name: string;
  /** Where it printed. Parallel tests take turns. */
  turns: LineRange[];
  result?: string;
  resultAt?: number;
}

export const goTest: Format = {
  name: 'go test',
  clues: ['=== FAIL', '--- FAIL', 'FAIL\t', 'FAIL ', 'ok  \t', 'ok   ', 'DONE '],
  landmark: anyOf(/--- FAIL: \S+(?: \(.*\))?$/, LISTED, PACKAGE),
  read(lines, landmarks) {
    const failures: ReportedFailure[] = [];
    const explained: LineRange[] = [];
    const totals: Total[] = [];
    const named = new Set<string | undefined>();
    let isWhole = true;
    let hasUnbuilt = false;
    for (const marks of runsOf(lines, landmarks, PACKAGE)) {
      const [end] = matching(marks, PACKAGE);
      const last = marks.at(-1)?.at ?? 0;
      const first = (totals.at(-1)?.at ?? -1) + 1;
      if (end?.groups.verdict === 'ok ' && marks.length === 1) {
        explained.push(...stretchBefore(lines, MARK, last, first));
        totals.push({ at: last, failed: 0 });
        continue;
      }
      const tests = readTests(lines, rowsOfRun(lines, MARK, { first, last }, marks), named);
      const failed = innermost([...tests.values()].filter(({ result }) => result === 'FAIL'));
      const unread = new Set<Test>();
      for (const test of failed) {
        const failure = readFailure(lines, test, tests);
        failures.push(failure);
        if (!failure.file) unread.add(test);
        for (const name of [test.name, ...parentsOf(test.name)]) named.add(name);
      }
      // A test without a result was running when the binary crashed or timed out.
      for (const test of tests.values()) {
        if (test.result && !unread.has(test)) for (const turn of test.turns) explained.push(turn);
      }
      if (end) totals.push({ at: end.at, failed: failed.length });
      if (end?.groups.unbuilt) hasUnbuilt = true;
      else if (!end || (end.groups.verdict === 'FAIL' && failed.length === 0)) isWhole = false;
    }
    if (failures.length > 0 && mayBeCutOff(lines, totals.at(-1)?.at ?? 0)) isWhole = false;
    const verdicts = failures.length > 0 ? rowsNear(lines, NO_NEWS, landmarks) : [];
    for (const row of verdicts) explained.push(spanOf(row));
    const report = testReport(failures, totals, explained, isWhole && !(hasUnbuilt && failures.length > 0));
    // A package may fail with no failed test, and its line is then news.
    const failedPackages = totals.filter(({ at }) => lines.at(at)?.startsWith('FAIL')).map(({ at }) => at);
    return report && failedPackages.length > 0 ? { ...report, totals: failedPackages } : report;
  },
};

/** A failed run of several packages ends with a bare `FAIL`. A run of one has its exit status above its line. */
function mayBeCutOff(lines: Lines, lastPackageAt: number): boolean {
  const next = lines.at(nextText(lines, lastPackageAt));
  if (next !== undefined) return MARK.test(next);
  const isClosed =
    lines.at(lastPackageAt)?.startsWith('DONE') || lines.at(lastPackageAt - 1)?.startsWith('exit status');
  return !isClosed;
}

function readTests(lines: Lines, marks: Row[], named: Set<string | undefined>): Map<string, Test> {
  const tests = new Map<string, Test>();
  for (const { at, text } of marks) {
    const { name, result } = (TURN.exec(text) ?? RESULT.exec(text) ?? LISTED.exec(text))?.groups ?? {};
    if (name === undefined) continue;
    const test = tests.get(name) ?? { name, turns: [] };
    tests.set(name, test);
    const isListed = LISTED.test(text);
    const mayBeUnindented = !result || isListed || (result === 'FAIL' && isCrash(lines, at, text));
    const body = rowsFrom(
      lines,
      at + 1,
      (line) => !MARK.test(line) && !VERDICT.test(line) && (mayBeUnindented || indentOf(line) > 0),
    );
    test.turns.push(spanOf({ at }, body));
    if (!result || test.result === 'FAIL') continue;
    test.result = isListed && named.has(name) ? 'repeated' : result;
    test.resultAt = at;
  }
  return tests;
}

/** Whether a panic follows a result and its log. So does what an example got and wanted. */
function isCrash(lines: Lines, at: number, result: string): boolean {
  const log = rowsFrom(lines, at + 1, (line) => indentOf(line) > 0 && !MARK.test(line));
  return result.includes(': Example') || GO_PANIC.test(lines.at(spanOf({ at }, log).last + 1) ?? '');
}

function readFailure(
  lines: Lines,
  { name, turns, resultAt = 0 }: Test,
  tests: Map<string, Test>,
): ReportedFailure {
  const rows = turns.flatMap(({ first, last }) => rowsFrom(lines, first + 1, (_, at) => at <= last));
  let account = readGoOutput(rows);
  if (!account.message) {
    // A subtest may have complained through its parent's `t`.
    const turn = tests.get(parentsOf(name)[0] ?? '')?.turns.findLast(({ first, last }) => last > first);
    const ofParent =
      turn && rowsFrom(lines, turn.first + 1, (_, at) => at <= Math.min(turn.last, turn.first + 30));
    if (ofParent) account = readGoOutput(ofParent);
  }
  const title = { at: resultAt, text: name };
  // Output in another shape, such as Ginkgo's, is left to the general reader.
  if (!account.place) return failureOf(spanOf(title), { name: title, ...account });
  const toldAt = account.message?.at ?? resultAt;
  const span = turns.find(({ first, last }) => first <= toldAt && toldAt <= last) ?? spanOf({ at: resultAt });
  const last = resultAt === span.last + 1 ? resultAt : span.last;
  return failureOf({ first: span.first, last }, { name: title, ...account });
}
