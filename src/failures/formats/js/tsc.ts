import { present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { firstMatch } from '../scan.js';
import { countIn } from '../tally.js';

/** `a.ts(3,7): error TS2322: …`, with `--pretty` `a.ts:3:7 - error TS2322: …`, or no place at all. */
const ERROR = /^(?:(?:Error: |ERROR in )?(\S.*?)(?:\((\d+),\d+\): |:(\d+):\d+ - ))?error ((TS\d+): .*)/;
/** Only `--pretty` and `--watch` print totals. */
const TOTALS = /^(?:.{0,14} )?Found (\d+) errors?(?:\.$|\. Watching| in (?!.*\(checked ))/;
const MAX_REASONS = 4;

export const tsc: Format = {
  name: 'tsc',
  clues: ['or TS', '90m TS', 'Found '],
  landmark: anyOf(/error TS\d+: /, TOTALS),
  read: (lines, landmarks) => readRuns(lines, landmarks, { closes: TOTALS }, (run) => readRun(lines, run)),
};

function readRun(lines: Lines, run: number[]): Report | undefined {
  const failures = run.flatMap((at) => readError(lines, at) ?? []);
  const last = failures.at(-1);
  if (!last) return undefined;
  const end = run.at(-1) as number;
  // Other tools say "Found 2 errors." too.
  if (end > last.first && end <= last.last + 3) {
    const tableEnd =
      lines.at(end + 2) === 'Errors  Files' ? firstMatch(lines, /^(?! +\d)/, end + 3, lines.length) : end + 1;
    const explained = [{ first: end, last: (tableEnd ?? lines.length) - 1 }];
    return { failures, totals: [end], statedCount: countIn(lines.at(end), TOTALS), explained };
  }
  const isPretty = lines.at(last.first)?.includes(' - error TS');
  return { failures, totals: [], statedCount: isPretty ? undefined : failures.length };
}

function readError(lines: Lines, first: number): ReportedFailure | undefined {
  const [, file, plainLine, prettyLine, message, code] = ERROR.exec(lines.at(first) as string) ?? [];
  if (!message) return undefined;
  // Each indented line explains the one above, so the last is the root cause.
  const reasons: number[] = [];
  let last = first;
  while (lines.at(last + 1)?.startsWith('  ')) reasons.push(++last);
  const source = prettyLine && /^\d+ /.test(lines.at(last + 2) ?? '') ? last + 2 : undefined;
  if (source)
    for (let at = source; /^(?:\d+(?: |$)| |$)/.test(lines.at(at) ?? 'end'); at++)
      if (lines.at(at)) last = at;
  const details = present(reasons.at(-1), source, ...reasons.slice(0, MAX_REASONS - 1));
  return {
    message,
    file,
    line: file ? Number(plainLine ?? prettyLine) : undefined,
    kindKey: code,
    first,
    last,
    evidence: { message: first, place: file ? first : undefined, details },
  };
}
