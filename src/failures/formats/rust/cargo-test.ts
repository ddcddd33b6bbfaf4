import type { LineRange } from '../../failure.js';
import { failureOf } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { type Match, matching, partOf, type Row, rowsAt, rowsFrom, rowsOfRun, spanOf } from '../rows.js';
import { runsOf, testReport, totalOf } from '../tally.js';
import { NEXTEST_STATUS, nextest } from './nextest.js';
import { END_OF_PANIC, PANIC, readRustFailure } from './rust-panic.js';
import { rustWarnings } from './rustc.js';

const START = /^running \d+ tests?$/;
const FAILED = /^test (?<name>.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. FAILED$/;
const RESULT = /^test .+ \.\.\. (?:ok|FAILED|ignored)\b/;
const OUTPUT = /^---- (?<name>.+) stdout ----$/;
const LIST = /^failures:$/;
const TOTAL = /^test result: \w+\. \d+ passed; (?<failed>\d+) failed/;
const RERUN = /^error: (?:doc)?test failed, to rerun/;
const END_OF_OUTPUT = anyOf(OUTPUT, LIST, TOTAL, START);

/** Rust's own test harness. */
export const cargoTest: Format = {
  name: 'cargo test',
  clues: [
    ...[' test', ' tests'].flatMap((end) => [`${end}\n`, `${end}\r`]),
    '... FAILED',
    'FAILED\x1b',
    'stdout ----',
    'failures:',
    'test result',
    'panicked at',
    'to rerun',
    ...nextest.clues,
  ],
  landmark: anyOf(END_OF_OUTPUT, FAILED, PANIC, RERUN, NEXTEST_STATUS),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    // nextest runs this harness once for each test, and has a format of its own.
    if (matching(marks, NEXTEST_STATUS).length > 0) return undefined;
    // Under `--nocapture` a panic goes to stderr, and may turn up anywhere.
    const panics = new Map(matching(marks, PANIC).map((panic) => [panic.groups.thread, panic]));
    const runs = runsOf(lines, landmarks, TOTAL).map((run) => readRun(lines, run, panics));
    const totals = matching(marks, TOTAL).map(totalOf);
    const failures = runs.flatMap((run) => run.failures);
    const isWhole = matching(marks, START).length <= totals.length;
    // After a crash, the line that says how to rerun is the one that names the binary.
    const reruns = isWhole && failures.length > 0 ? matching(marks, RERUN).map((row) => spanOf(row)) : [];
    const warnings = failures.length > 0 ? rustWarnings(lines, landmarks) : [];
    return testReport(
      failures,
      totals,
      [...runs.flatMap((run) => run.explained), ...reruns, ...warnings],
      isWhole,
    );
  },
};

function readRun(lines: Lines, marks: Row[], panics: Map<string | undefined, Match>) {
  const [total] = matching(marks, TOTAL).map(totalOf);
  const start = matching(marks, START).at(-1) ?? marks[0];
  const run = { first: start?.at ?? 0, last: marks.at(-1)?.at ?? 0 };
  if (total?.failed === 0 && matching(marks, START).length === 1) return { failures: [], explained: [run] };
  const explained: LineRange[] = rowsOfRun(lines, RESULT, run, marks).map((row) => spanOf(row));
  const listed = matching(marks, LIST).flatMap((heading) => {
    const rows = rowsFrom(lines, heading.at + 1, (text) => text.startsWith('    '));
    explained.push(spanOf(heading, rows));
    return rows;
  });
  const outputs = new Map(matching(marks, OUTPUT).map((row) => [row.groups.name, row]));
  // The closing list names every failure, unless the run was cut off before it.
  const names = new Map(matching(marks, FAILED).map((row) => [row.groups.name ?? '', partOf(row, 'name')]));
  for (const row of listed) names.set(row.text.trim(), row);
  const failures = [...names].map(([text, row]): ReportedFailure => {
    const output = outputs.get(text);
    const opening = output ?? panics.get(text);
    if (!opening) return failureOf(spanOf(row), { name: row });
    const body = output
      ? rowsFrom(lines, output.at + 1, (line) => !END_OF_OUTPUT.test(line))
      : rowsFrom(lines, opening.at, (line, at) => at === opening.at || isOfPanic(line));
    const account = readRustFailure(body);
    // The line of the panic gives the name and the place at once.
    const naming = matching(body, PANIC).find(({ groups }) => groups.thread === text) ?? opening;
    return failureOf(spanOf(opening, body), { name: { at: naming.at, text }, ...account });
  });
  return { failures, explained };
}

function isOfPanic(text: string): boolean {
  return (
    /^(?:note: |stack backtrace:)/.test(text) ||
    (text !== '' && !END_OF_PANIC.test(text) && !PANIC.test(text))
  );
}
