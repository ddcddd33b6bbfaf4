import type { LineRange } from '../../failure.js';
import { failedTest, present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { indentOf } from '../rows.js';
import { joinRuns } from '../runs.js';
import { firstMatch, lastMatch, stretchBefore } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const TESTS = /^ℹ tests \d+$/;
const LIST = /^✖ failing tests:$/;
const ROW = /^ *[▶✔✖﹣⚠] /;
const FAILED = /^ *✖ (.+?)(?: \([\d.]+ms\))?$/;
const DEFINED = /^test at (.+):(\d+):\d+$/;
/** Coverage is printed between the totals and the list of failures. */
const MAX_COVERAGE_LINES = 5000;

/** `node --test` with its spec reporter. Its TAP is read as anyone's. */
export const nodeTest: Format = {
  name: 'node:test',
  clues: ['ℹ tests', '✖ failing'],
  landmark: anyOf(TESTS, LIST),
  read(lines, landmarks) {
    let lowest = 0;
    const runs = landmarks.map((at, index) => {
      if (at < lowest) return undefined;
      const list = [at, landmarks[index + 1] ?? -1].find((one) => LIST.test(lines.at(one) ?? ''));
      const report = readRun(
        lines,
        at,
        list !== undefined && list - at < MAX_COVERAGE_LINES ? list : undefined,
        lowest,
      );
      lowest = Math.max(at, list ?? 0, ...report.failures.slice(-1).map(({ last }) => last)) + 1;
      return report;
    });
    return joinRuns(runs);
  },
};

function readRun(lines: Lines, from: number, list: number | undefined, lowest: number): Report {
  const total = (pattern: RegExp) => (from === list ? undefined : firstMatch(lines, pattern, from, from + 5));
  const [passed, failed, cancelled] = [total(/^ℹ pass \d/), total(/^ℹ fail \d/), total(/^ℹ cancelled \d/)];
  const count = (at?: number) => countIn(lines.at(at ?? -1), /(\d+)/);
  const stated = cancelled === undefined ? undefined : count(failed) + count(cancelled);
  const explained = stretchBefore(lines, ROW, from, lowest);
  const listed = list === undefined ? [] : readList(lines, list + 1);
  const rows = stated === 0 ? new Map<string, number>() : failedRows(lines, explained[0]);
  const failures = listed.map((failure) => withCrash(lines, failure, rows, lowest));
  return {
    failures: [...parents(lines, listed, rows, stated), ...failures],
    totals: present(passed, failed, count(cancelled) > 0 ? cancelled : undefined),
    statedCount: stated,
    explained,
  };
}

function readList(lines: Lines, from: number): ReportedFailure[] {
  const failures: ReportedFailure[] = [];
  for (let first = firstMatch(lines, /./, from, from + 2); first !== undefined; ) {
    const [, file, line] = DEFINED.exec(lines.at(first) as string) ?? [];
    const heading = file ? first + 1 : first;
    const name = FAILED.exec(lines.at(heading) ?? '')?.[1];
    // A test that is marked "todo" is listed, but has not failed the run.
    if (name === undefined && !lines.at(heading)?.startsWith('⚠')) break;
    const next = firstMatch(lines, /^\S/, heading + 1, lines.length);
    const last = lastMatch(lines, /./, heading, (next ?? lines.length) - 1) as number;
    const thrown = readJsError(lines, heading + 1, last);
    if (thrown.file === undefined && file) {
      Object.assign(thrown, { file, line: Number(line) });
      thrown.evidence.place = first;
    }
    if (name !== undefined && !/ms\) # /.test(name))
      failures.push(failedTest(name, thrown, { first, last }, heading));
    first = next;
  }
  return failures;
}

function failedRows(lines: Lines, { first, last }: LineRange = { first: 0, last: -1 }): Map<string, number> {
  const rows = new Map<string, number>();
  for (let at = first; at <= last; at++) {
    const name = FAILED.exec(lines.at(at) as string)?.[1];
    if (name) rows.set(name, at);
  }
  return rows;
}

/** A file that died is listed as 'test failed'. Why is in what it printed, above its row. */
function withCrash(lines: Lines, failure: ReportedFailure, rows: Map<string, number>, lowest: number) {
  const row = rows.get(failure.name as string);
  if (failure.message !== "'test failed'" || row === undefined) return failure;
  const error = firstMatch(lines, /^[\w.]*Error\b/, lastMatch(lines, ROW, lowest, row - 1) ?? lowest, row);
  if (error === undefined) return failure;
  const { message, file = failure.file, line = failure.line, evidence } = readJsError(lines, error, row - 1);
  const { name, place } = failure.evidence;
  return { ...failure, message, file, line, evidence: { ...evidence, name, place: evidence.place ?? place } };
}

/**
 * A test fails with its subtests, and is counted but not listed. A suite's row looks the same, and is not counted.
 * The total tells how many are tests. Which ones is a guess, the innermost, but each of them did fail.
 */
function parents(
  lines: Lines,
  listed: ReportedFailure[],
  rows: Map<string, number>,
  stated = 0,
): ReportedFailure[] {
  const names = new Set(listed.map(({ name }) => name));
  const unlisted = [...rows].filter(([name]) => !names.has(name));
  const depthOf = ([, at]: [string, number]) => indentOf(lines.at(at) as string);
  const count = listed.length > 0 ? Math.max(0, stated - listed.length) : unlisted.length;
  return unlisted
    .sort((a, b) => depthOf(b) - depthOf(a))
    .slice(0, count)
    .map(([name, at]) => ({ name, first: at, last: at, evidence: { name: at, details: [] } }));
}
