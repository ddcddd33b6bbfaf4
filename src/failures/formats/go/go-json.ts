import type { LineRange } from '../../failure.js';
import { failureOf } from '../account.js';
import type { Format, Lines, ReportedFailure } from '../format.js';
import { type Row, spanOf } from '../rows.js';
import { type Total, testReport } from '../tally.js';
import { innermost, parentsOf, readGoOutput } from './go-output.js';

// Not `JSON.parse`, since a long line comes cut short.
const EVENT =
  /^\{(?:"Time":"[^"]*",)?"Action":"(?<action>\w+)","Package":"(?<unit>[^"]*)"(?:,"Test":"(?<test>(?:[^"\\]|\\.)*)")?/;
const OUTPUT = /"Output":"((?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4})*)/u;
const FRAMING = /^\s*(?:=== [A-Z]+ |--- [A-Z]+: |$)/;

interface Test {
  name: string;
  events: number[];
  hasFailed?: boolean;
}

/** `go test -json`: one event on each line, with packages and tests interleaved. */
export const goJson: Format = {
  name: 'go test -json',
  clues: ['"fail","Package"', '"pass","Package"', '"skip","Package"', '"start","Package"'],
  landmark: /"Action":"(?:fail","Package"|\w+","Package":"[^"]*"(?!,"Test"))/,
  read(lines, landmarks) {
    const running = new Map<string, Map<string, Test>>();
    const failures: ReportedFailure[] = [];
    const explained: LineRange[] = [];
    const totals: Total[] = [];
    let isWhole = true;
    const close = (tests: Map<string, Test>) => {
      const failed = innermost([...tests.values()].filter(({ hasFailed }) => hasFailed));
      for (const test of failed) failures.push(readFailure(lines, test, tests));
      return failed.length;
    };
    // The events of single tests are many, and matter only when something failed.
    const hasFailure = landmarks.some((at) => lines.at(at)?.includes('"Action":"fail"'));
    for (const at of hasFailure ? everyPosition(landmarks) : landmarks) {
      const text = lines.at(at) as string;
      const { action, unit = '', test: name } = EVENT.exec(text)?.groups ?? {};
      if (action === undefined) continue;
      const tests = running.get(unit) ?? new Map<string, Test>();
      running.set(unit, tests);
      const isEnd = ['pass', 'fail', 'skip'].includes(action);
      if (name !== undefined) {
        const test = tests.get(name) ?? { name, events: [] };
        tests.set(name, test);
        test.events.push(at);
        if (!isEnd) continue;
        for (const event of test.events) extend(explained, event);
        if (action === 'fail') test.hasFailed = true;
        else if (!test.hasFailed) tests.delete(name);
      } else if (isEnd) {
        const failed = close(tests);
        if (action === 'fail' && failed === 0) isWhole = false;
        else totals.push({ at, failed });
        running.delete(unit);
      } else if (/"Output":"(?:PASS|FAIL|ok )|"start"/.test(text)) extend(explained, at);
    }
    running.forEach(close);
    failures.sort((a, b) => a.first - b.first);
    return testReport(failures, totals, explained, isWhole && running.size === 0);
  },
};

/** Before Go 1.20, no landmark opens a package. */
const REACH_LINES = 2000;

function* everyPosition(landmarks: number[]): Generator<number> {
  for (let at = Math.max(0, (landmarks[0] ?? 0) - REACH_LINES); at <= (landmarks.at(-1) ?? 0); at++) yield at;
}

function extend(ranges: LineRange[], at: number): void {
  const range = ranges.at(-1);
  if (range?.last === at - 1) range.last = at;
  else ranges.push(spanOf({ at }));
}

function outputOf(lines: Lines, events: number[]): Row[] {
  return events.flatMap((at) => {
    const text = (JSON.parse(`"${OUTPUT.exec(lines.at(at) ?? '')?.[1] ?? ''}"`) as string).trimEnd();
    return FRAMING.test(text) ? [] : { at, text };
  });
}

const MAX_EVENTS = 2000;

function readFailure(lines: Lines, { name, events }: Test, tests: Map<string, Test>): ReportedFailure {
  const own = outputOf(lines, events.slice(-MAX_EVENTS));
  // A subtest's panic is put down to its outermost parent.
  const parent = tests.get(parentsOf(name).at(-1) ?? '');
  const rows = own.length > 0 ? own : outputOf(lines, parent?.events.slice(-100) ?? []);
  const at = events.at(-1) ?? 0;
  // Other tests' events may lie between its own, so only the last is claimed.
  const failure = failureOf(spanOf({ at }), { name: { at, text: name }, ...readGoOutput(rows) });
  const { message, place, details } = failure.evidence;
  const telling = new Set([message, place, ...details]);
  failure.evidence.quote = [
    `--- FAIL: ${name}`,
    ...rows.filter((row) => telling.has(row.at)).map(({ text }) => text),
  ];
  return failure;
}
