import type { LineRange } from '../../failure.js';
import { failureOf } from '../account.js';
import type { Format, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, partOf, rowsAt, rowsFrom, spanOf } from '../rows.js';
import { testReport } from '../tally.js';
import { readRustFailure } from './rust-panic.js';
import { rustWarnings } from './rustc.js';

// `        FAIL [   0.068s] (2/5) shop tests::parses`
export const NEXTEST_STATUS =
  /^ *(?:TRY \d+ )?(?<status>[A-Z][A-Z+-]+)(?: \d+\/\d+)? \[[ >]{0,8}[\d.]+s\] (?:\([ \d/─]+\) )?(?<name>\S.*)/;
const TOTAL = /^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: /;
const FAILED = /^(?:FAIL|LEAK-FAIL|XFAIL|ABORT|SIG|TIMEOUT|TMT)/;
const END_OF_OUTPUT = anyOf(
  NEXTEST_STATUS,
  TOTAL,
  /^(?:─{12}|-{12})$|^ *Cancell?ing |^error: test run failed/,
);
// nextest's headings, and the harness's own report of the one test.
const FRAMING =
  /^\s*(?:(?:---|────) (?:TRY \d+ )?STD|(?:stdout|stderr|output) ───|running 1 test|test |failures:|\S+::\S+$)/;

export const nextest: Format = {
  name: 'nextest',
  // The first is the padding of a short duration, `[   0.068s]`, whatever the status.
  clues: [
    ' [   ',
    'PASS [',
    'FAIL [',
    'FAIL\x1b',
    'TIMEOUT [',
    'TIMEOUT\x1b',
    'SIGSEGV',
    'SIGABRT',
    'SIGKILL',
    'FLAKY ',
    ' run: ',
  ],
  landmark: anyOf(NEXTEST_STATUS, TOTAL),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const failures = new Map<string | undefined, ReportedFailure>();
    const explained: LineRange[] = [];
    for (const row of matching(marks, NEXTEST_STATUS)) {
      const { status = '', name } = row.groups;
      if (/^(?:PASS|FLAKY)/.test(status)) failures.delete(name);
      if (!FAILED.test(status)) {
        explained.push(spanOf(row));
        continue;
      }
      const hasOutput = [1, 2].some((below) => FRAMING.test(lines.at(row.at + below) ?? ''));
      const body = rowsFrom(lines, row.at + 1, (text) => hasOutput && !END_OF_OUTPUT.test(text));
      explained.push(spanOf(row, body));
      if (failures.has(name) && body.length === 0) continue;
      const account = readRustFailure(body.filter(({ text }) => !FRAMING.test(text)));
      const message = account.message ?? partOf(row, 'status');
      failures.set(name, failureOf(spanOf(row, body), { ...account, name: partOf(row, 'name'), message }));
    }
    const totals = matching(marks, TOTAL).map(({ at, text }) => {
      const counts = [...text.matchAll(/ (\d+) (?:failed|exec failed|timed out)/g)];
      return { at, failed: counts.reduce((sum, [, count]) => sum + Number(count), 0) };
    });
    const warnings = failures.size > 0 ? rustWarnings(lines, landmarks) : [];
    return testReport([...failures.values()], totals, [...explained, ...warnings]);
  },
};
