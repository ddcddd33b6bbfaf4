import type { LineRange } from '../failure.js';
import type { Lines, Report, ReportedFailure } from './format.js';

/** The first position in a range whose line matches. */
export function firstMatch(lines: Lines, pattern: RegExp, first: number, last: number): number | undefined {
  const end = Math.min(last, lines.length - 1);
  for (let at = Math.max(0, first); at <= end; at++) if (pattern.test(lines.at(at) as string)) return at;
  return undefined;
}

export function lastMatch(lines: Lines, pattern: RegExp, first: number, last: number): number | undefined {
  const end = Math.max(0, first);
  for (let at = Math.min(last, lines.length - 1); at >= end; at--)
    if (pattern.test(lines.at(at) as string)) return at;
  return undefined;
}

/** The line without its indentation; empty if there is no such line. */
export function trimmed(lines: Lines, position: number | undefined): string {
  return position === undefined ? '' : (lines.at(position) ?? '').trim();
}

/** The number that a pattern captures in a tool's totals: `/(\d+) failed/`. A count that is left out is 0. */
export function countIn(text: string | undefined, pattern: RegExp): number {
  return Number(pattern.exec(text ?? '')?.[1] ?? 0);
}

/** Splits landmarks into the runs of a tool. A run ends with its totals, or before the next one opens. */
export function splitRuns(lines: Lines, landmarks: number[], closes?: RegExp, opens?: RegExp): number[][] {
  const runs: number[][] = [[]];
  for (const at of landmarks) {
    const text = lines.at(at) as string;
    if (opens?.test(text)) runs.push([]);
    runs.at(-1)?.push(at);
    if (closes?.test(text)) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** Several runs as one report. Its count is known only if each run bears out its own. */
export function joinRuns(runs: (Report | undefined)[]): Report | undefined {
  const reports = runs.filter((run) => run !== undefined);
  if (reports.length === 0) return undefined;
  const failures = reports.flatMap((report) => report.failures);
  return {
    failures,
    totals: reports.flatMap(({ totals }) => totals),
    explained: reports.flatMap(({ explained = [] }) => explained),
    statedCount: reports.every((run) => run.statedCount === run.failures.length)
      ? failures.length
      : undefined,
  };
}

/** Tests print between their rows, but seldom more than this. */
const MAX_LINES_BETWEEN_ROWS = 200;

/** The rows of tests that lead up to a position, with what the tests printed. It reads few of them. */
export function rowsBefore(lines: Lines, row: RegExp, position: number, lowest: number): LineRange[] {
  const above = (at: number) => Math.max(lowest, at - MAX_LINES_BETWEEN_ROWS);
  const last = lastMatch(lines, row, above(position), position - 1);
  if (last === undefined) return [];
  for (let first = last; ; ) {
    const earlier = firstMatch(lines, row, above(first), first - 1);
    if (earlier === undefined) return [{ first, last }];
    first = earlier;
  }
}

/**
 * A test with two errors is printed twice, and so are two tests of one title. The tool's total tells how many
 * of the repeats are tests; those that repeat the message too are the likeliest.
 */
export function oncePerTest<Entry extends ReportedFailure>(
  entries: Entry[],
  stated: number | undefined,
  testOf: (entry: Entry) => string | undefined = ({ name }) => name,
): { failures: Entry[]; echoes: Entry[] } {
  const firsts = new Map<string | undefined, Entry>();
  for (const entry of entries) if (!firsts.has(testOf(entry))) firsts.set(testOf(entry), entry);
  const firstOf = (entry: Entry) => firsts.get(testOf(entry)) as Entry;
  const differs = (entry: Entry) => Number(entry.message !== firstOf(entry).message);
  const repeats = entries.filter((entry) => firstOf(entry) !== entry).sort((a, b) => differs(a) - differs(b));
  const echoes = repeats.slice(Math.max(0, (stated ?? 0) - firsts.size));
  for (const echo of echoes) {
    const { message, place } = echo.evidence;
    if (differs(echo))
      firstOf(echo).evidence.details.push(...[message, place].filter((at) => at !== undefined));
  }
  const isEcho = new Set(echoes);
  return { failures: entries.filter((entry) => !isEcho.has(entry)), echoes };
}

/** Reads each run of a tool, and tells the reader how far it may look: up to the runs before and after. */
export function readRuns(
  lines: Lines,
  landmarks: number[],
  { closes, opens }: { closes?: RegExp; opens?: RegExp },
  read: (run: number[], room: LineRange) => Report | undefined,
): Report | undefined {
  const runs = splitRuns(lines, landmarks, closes, opens);
  const roomOf = (at: number) => ({
    first: runs[at - 1]?.at(-1) ?? 0,
    last: (runs[at + 1]?.[0] ?? lines.length) - 1,
  });
  return joinRuns(runs.map((run, at) => read(run, roomOf(at))));
}
