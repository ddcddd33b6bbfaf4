import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { anyOf } from '../pattern.js';
import { readRuns } from '../runs.js';
import { countIn } from '../tally.js';

const ERROR = /^(\S.*?\.pyi?)(?::(\d+)(?::\d+){0,3})?: error: (.*)/;
const TOTALS =
  /^Found (\d+) errors? in \d+ files? \((?:checked|errors prevented)|^Success: no issues found in /;
const NOTE = /^\S.*?\.pyi?:[\d:]+ note: (?!See http)/;
const CODE = /\[([a-z-]+)\]$/;
/** `--pretty` wraps a message, then shows the source and underlines a part of it. */
const UNDERLINE = /^ +\^~*$/;
const MAX_PRETTY_LINES = 8;

export const mypy: Format = {
  name: 'mypy',
  clues: [': error: ', 'merror:', 'Found ', 'no issues found'],
  landmark: anyOf(ERROR, TOTALS),
  read: (lines, landmarks) => readRuns(lines, landmarks, { closes: TOTALS }, (run) => readRun(lines, run)),
};

function readRun(lines: Lines, run: number[]): Report {
  const totals = run.filter((at) => TOTALS.test(lines.at(at) as string));
  const failures = run.flatMap((at, index) => readError(lines, at, run[index + 1] ?? lines.length) ?? []);
  return { failures, totals, statedCount: totals.map((at) => countIn(lines.at(at), TOTALS))[0] };
}

function readError(lines: Lines, first: number, end: number): ReportedFailure | undefined {
  const [, file, line, opening] = ERROR.exec(lines.at(first) as string) ?? [];
  if (opening === undefined) return undefined;
  const below = Array.from(
    { length: Math.min(MAX_PRETTY_LINES, end - first - 1) },
    (_, at) => first + 1 + at,
  );
  const underline = below.findIndex((at) => UNDERLINE.test(lines.at(at) as string));
  const details = below.slice(0, Math.max(0, underline));
  const message = [opening, ...details.slice(0, -1).map((at) => lines.at(at))].join(' ').replace(/ +/g, ' ');
  let last = first + underline + 1;
  while (last + 1 < end && NOTE.test(lines.at(last + 1) as string)) details.push(++last);
  const evidence = { message: first, place: first, details: details.slice(0, MAX_PRETTY_LINES) };
  return {
    message,
    file,
    line: line ? Number(line) : undefined,
    kindKey: CODE.exec(message)?.[1],
    first,
    last,
    evidence,
  };
}
