import type { LineRange } from '../failure.js';
import type { Lines, Report, ReportedFailure } from './format.js';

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
