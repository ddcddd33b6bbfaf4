import { groupBy } from '../../../group-by.js';
import { failedTest } from '../account.js';
import type { Lines, ReportedFailure } from '../format.js';
import { failureOfRow, keyOf, type Row, titleOf } from './pytest-rows.js';
import { ONE_LINE, type Sections } from './pytest-sections.js';
import { readPytestTraceback } from './pytest-traceback.js';

const ERROR_TITLE = /^ERROR (?:collecting|at (?:setup|teardown|call) of) /;

/** A traceback has the evidence, and its row the full name. Either may be missing. */
export function matchRows(lines: Lines, { tracebacks, oneLiners }: Sections, rows: Row[]): ReportedFailure[] {
  const unmatched = new Set(rows);
  const paired = rowsOf(
    tracebacks.map(({ title }) => title),
    unmatched,
  );
  const failures = tracebacks.map(({ title, first, last, isClosed }, index) => {
    const row = paired[index];
    const thrown = readPytestTraceback(lines, first + 1, last);
    thrown.evidence.mention = row?.at;
    thrown.file ??= row?.id.split('::')[0];
    const range = { first, last: isClosed ? last : Math.max(first, thrown.last) };
    return failedTest(row?.id ?? title.replace(ERROR_TITLE, ''), thrown, range);
  });

  const failed = [...unmatched].filter(({ isError }) => !isError);
  const pairs = failed.length === oneLiners.length || rows.length === 0 ? oneLiners : [];
  for (const [index, range] of pairs.entries()) {
    const [, file, line, message] = ONE_LINE.exec(lines.at(range.last) as string) ?? [];
    const row = failed[index];
    if (row) unmatched.delete(row);
    const evidence = { name: row?.at, message: range.last, place: range.last, details: [] };
    failures.push({ name: row?.id, message, file, line: Number(line), ...range, evidence });
  }
  return [...failures, ...[...unmatched].map(failureOfRow)];
}

/** Takes each title's row out of `unmatched`. */
function rowsOf(titles: string[], unmatched: Set<Row>): (Row | undefined)[] {
  const byTitle = groupBy([...unmatched].reverse(), (row) => keyOf({ ...row, id: titleOf(row.id) }));
  const paired = titles.map((title) => {
    const id = title.replace(ERROR_TITLE, '').replaceAll('::', '.');
    const row = byTitle.get(keyOf({ isError: ERROR_TITLE.test(title), id }))?.pop();
    if (row) unmatched.delete(row);
    return row;
  });
  // Doctests, subtests and plugins have titles of their own. Rows and tracebacks are in the same order.
  for (const isError of [true, false]) {
    const lacking = titles.flatMap((title, at) =>
      !paired[at] && ERROR_TITLE.test(title) === isError ? at : [],
    );
    const spare = [...unmatched].filter((row) => row.isError === isError);
    if (spare.length !== lacking.length) continue;
    for (const [index, row] of spare.entries()) {
      paired[lacking[index] as number] = row;
      unmatched.delete(row);
    }
  }
  return paired;
}
