import { failedTest } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch, lastMatch } from '../scan.js';
import { countIn } from '../tally.js';
import { readJsError } from './error.js';

const START = /^Running \d+ tests? using \d+ worker/;
/** `[chromium] › tests/a.spec.ts:10:3 › suite › title ────`; the project is optional. */
const TEST = /((?:\[[^\]]+\] › )?(\S[^›]*?):(\d+):\d+ › .+)/;
const HEADING = new RegExp(`^ {2}\\d+\\) ${TEST.source}`);
const LISTED = new RegExp(`^ {4}(?! )${TEST.source}`);
const PASSED = /^ {2}\d+ passed \([\d.]+m?[smh]\)$/;
/** Each is followed by the names of those tests. */
const OUTCOME = /^ {2}(\d+) (failed|flaky|interrupted)$/;
/** Attachments, and the same failure again. */
const AFTERWORD = /^ {4}(?:attachment #|Retry #|Error Context: )/;
const RULE = / (?:─+|={2,})$/;

interface Listed {
  at: number;
  outcome: string;
}

export const playwright: Format = {
  name: 'playwright',
  clues: [' › ', ' tests using ', ' test using ', 'sed (', 'sed\x1b[39m'],
  landmark: anyOf(START, HEADING, LISTED, PASSED),
  read: (lines, landmarks) =>
    readRuns(lines, landmarks, { opens: START }, (run, room) => readRun(lines, run, room.last + 1)),
};

/** Without its position, which moves when the file is edited. */
const nameOf = (title: string) => title.replace(RULE, '').replace(/:\d+:\d+ ›/, ' ›');

function readRun(lines: Lines, run: number[], nextRun: number): Report | undefined {
  const totals: number[] = [];
  const listed = new Map<string, Listed>();
  const entries: ReportedFailure[] = [];
  let outcome = '';
  let hasLooseRow = false;
  for (const [index, at] of run.entries()) {
    const text = lines.at(at) as string;
    const title = LISTED.exec(text)?.[1];
    if (title) {
      const opened = OUTCOME.exec(lines.at(at - 1) ?? '')?.[2];
      if (opened) totals.push(at - 1);
      outcome = opened ?? (run[index - 1] === at - 1 ? outcome : '');
      if (outcome) listed.set(title.replace(RULE, ''), { at, outcome });
      else hasLooseRow = true;
    } else if (PASSED.test(text)) totals.push(at);
    else if (HEADING.test(text)) entries.push(readFailure(lines, at, (run[index + 1] ?? nextRun) - 1));
  }
  const start = run[0] as number;
  const hasStart = START.test(lines.at(start) as string);
  if (!hasStart && entries.length === 0 && listed.size === 0) return undefined;

  const failures = listed.size === 0 ? entries : failedOnes(lines, entries, listed);
  const stated = countIn(lines.at(totals.find((at) => lines.at(at)?.endsWith(' failed')) ?? -1), OUTCOME);
  const isWhole = totals.length > 0 && (hasStart || stated > 0) && !hasLooseRow;
  const last = totals[0] === undefined ? (run.at(-1) as number) : totals[0] - 1;
  // An error outside any test, such as in a global teardown, follows the last failure.
  const hasStrayError =
    firstMatch(lines, /^ {2}\d+ errors? (?:was|were) not a part/, last, (totals.at(-1) ?? last) + 3) !==
    undefined;
  return {
    failures,
    totals,
    statedCount: isWhole ? stated : undefined,
    explained: [
      ...entries,
      ...[...listed.values()].map(({ at }) => ({ first: at, last: at })),
      ...(hasStart && !hasStrayError ? [{ first: start, last }] : []),
    ],
  };
}

/** The closing list decides, since a flaky test is printed like a failure, and GitHub's reporter prints each twice. */
function failedOnes(
  lines: Lines,
  entries: ReportedFailure[],
  listed: Map<string, Listed>,
): ReportedFailure[] {
  const byTitle = new Map<string, ReportedFailure>();
  for (const entry of entries.toReversed()) {
    // A heading may go on to name the step that failed, which the list leaves out.
    let title = (HEADING.exec(lines.at(entry.first) as string)?.[1] ?? '').replace(RULE, '');
    while (title.includes(' › ') && !listed.has(title)) title = title.slice(0, title.lastIndexOf(' › '));
    byTitle.set(title, entry);
  }
  return [...listed].flatMap(([title, { at, outcome }]) => {
    if (outcome !== 'failed') return [];
    const entry = byTitle.get(title) ?? { first: at, last: at, evidence: { name: at, details: [] } };
    return { ...entry, name: nameOf(title), evidence: { ...entry.evidence, mention: at } };
  });
}

function readFailure(lines: Lines, first: number, limit: number): ReportedFailure {
  const [, title = '', file, line] = HEADING.exec(lines.at(first) as string) ?? [];
  const end = firstMatch(lines, /^ {0,3}\S/, first + 1, limit) ?? limit + 1;
  const last = lastMatch(lines, /\S/, first, end - 1) as number;
  const thrown = readJsError(
    lines,
    first + 1,
    (firstMatch(lines, AFTERWORD, first + 3, last) ?? last + 1) - 1,
  );
  const failure = failedTest(nameOf(title), thrown, { first, last });
  if (thrown.file !== undefined) return failure;
  return { ...failure, file, line: Number(line), evidence: { ...failure.evidence, place: first } };
}
