import { stableText } from '../../text/stable-text.js';
import type { View } from '../../text/view.js';
import type { ExplainedFailure, LineRange } from '../failure.js';
import { kindOfMessage, numberKinds } from '../kind.js';
import { parseLocation } from '../location.js';
import { type FailureBlock, findBlocks } from './blocks.js';
import { BARE_POSITION, headingOf } from './heading.js';
import type { Line } from './lines.js';
import { takeSample } from './sample.js';
import { COMPARISON, DETAIL, EXIT, LIBRARY, LOCATION, RULE, TOTALS } from './signals.js';
import { stagesOf } from './steps.js';

/** One thing that went wrong in a run, however often the output mentions it. */
export interface Failure {
  /** The numbers of the lines that report it, the most telling first. */
  lines: number[];
  /** What failed. The same in another run if it failed there too. */
  subject: string;
  /** How it failed: the messages and the values. */
  detail: string;
}

interface Report extends Failure {
  failure: Omit<ExplainedFailure, 'kind'>;
  head: Line;
  hasLocation: boolean;
  isSummary: boolean;
  /** The text of all its lines, as written. */
  text: string;
}

const MAX_COMPARED_LINES = 28;
const CARET_LINE = /^[\s|]*[\^~-]*\^/;
const COMPILER_LABEL = /\berror(?:\[\w+\]| [A-Z]+\d+)?:/;
const SUITE_FAILED = /\b\d+ sub\w+ failed/;
const NOT_A_NAME = /^(?:fail\w*|errors?|not|ok|tests?|npm|err)$/;

/** Far more than an excerpt reads, since the failures are listed and compared. */
const SAMPLE = { tailLines: 5000, places: 600, placesPerKind: 200 };
/** `FAIL adds`, `✗ adds`, `not ok 3 - adds` and `1) adds` name a test. `FAIL: x` and `ERROR x` may say anything. */
const TEST_MARK = /^\s*(?:(?:--- )?FAIL(?:ED)?:? |[✗✘✖✕❌×●] ?|not ok \d* ?(?:- )?|\d+\) )\s*/u;

/** The failures that some ranges of an output seem to hold, going by words and layout alone. */
export function readGeneralFailures(view: View, within: readonly LineRange[]): ExplainedFailure[] {
  const { lines } = takeSample(view, SAMPLE, [], within);
  const stages = stagesOf(lines);
  const telling = lines.filter((_, at) => stages[at] === 'unknown' || stages[at] === 'failed');
  const failures = findFailures(view, telling).map(({ failure }) => failure);
  const kinds = numberKinds(failures.map(({ message }) => kindOfMessage(message ?? '')));
  return failures.map((failure, at) => ({ ...failure, kind: kinds[at] as number }));
}

export function findFailures(view: View, lines: readonly Line[]): Report[] {
  const reports = findBlocks(lines).map((block) => reportOf(view, lines, block));
  const specific = reports.filter(({ isSummary }) => !isSummary);
  const located = withoutEchoes(specific.filter(({ hasLocation }) => hasLocation));

  // What follows the totals is the tool's sign-off, or its caller's.
  const lastLocated = located.at(-1)?.head.number ?? Number.POSITIVE_INFINITY;
  const signOff =
    lines.find(({ number, traits }) => number > lastLocated && traits & TOTALS)?.number ??
    Number.POSITIVE_INFINITY;
  const isMentioned = mentionTest(located);
  const others = specific.filter(
    ({ hasLocation, head }) => !hasLocation && head.number < signOff && !isMentioned(head),
  );
  return [...located, ...withoutRestatements(others)].sort((a, b) => a.head.number - b.head.number);
}

function reportOf(view: View, lines: readonly Line[], { head: headAt, last, title }: FailureBlock): Report {
  const head = lines[headAt] as Line;
  const written = lines.slice(headAt, last + 1).filter(({ indent }) => indent >= 0);
  const compared = written.filter(({ number }) => number - head.number < MAX_COMPARED_LINES);
  const above =
    title === undefined ? (BARE_POSITION.test(head.text) ? headingOf(view, head) : undefined) : lines[title];
  const location = written.find(({ traits }) => (traits & (LOCATION | LIBRARY)) === LOCATION);
  const messages = compared.slice(1).filter(({ traits }) => !(traits & (DETAIL | RULE | LIBRARY)));

  // A compiler says the same of many places, so the source line tells them apart. A test has its name.
  const isDiagnostic = COMPILER_LABEL.test(head.text);
  const marked = isDiagnostic
    ? compared.find((_, at) => at > 0 && CARET_LINE.test(compared[at + 1]?.text ?? ''))
    : undefined;
  // A name that ends in a colon on the next line completes the head, as in `1) cart` and `adds the tax:`.
  const name =
    messages[0]?.number === head.number + 1 && /^\s*\d+\)/.test(head.text) && messages[0].text.endsWith(':')
      ? messages[0]
      : undefined;
  const named =
    title === undefined || !(head.traits & COMPARISON || head.text.startsWith('E ')) ? head : undefined;
  const subject = [above, named, name, marked].map((line) =>
    stableText(line?.text ?? '', line === head && isValue(head)),
  );

  const telling = [
    above,
    head,
    name,
    messages.find((line) => line !== name),
    location,
    marked,
    ...messages.filter(isValue),
    ...written,
  ];
  const isTest = TEST_MARK.test(head.text);
  const message = isTest ? messages.find((line) => line !== name) : head;
  const names = isTest
    ? [head.text.replace(TEST_MARK, ''), name?.text.slice(0, -1)]
    : [lines[title ?? -1]?.text.replace(/^[\s_-]+|[\s_-]+$/g, '')];
  const place =
    parseLocation(location?.text ?? '') ??
    (above && title === undefined
      ? { file: above.text.trim(), line: Number.parseInt(head.text, 10) }
      : undefined);
  return {
    failure: {
      name: names.flatMap((part) => part?.trim() || []).join(' ') || null,
      message: message?.text.trim() ?? null,
      file: place?.file ?? null,
      line: place?.line ?? null,
      first: (lines[title ?? headAt] as Line).number,
      last: (lines[last] as Line).number,
      evidence: {
        name: isTest ? head.number : above?.number,
        message: message?.number,
        place: location?.number,
        details: [
          ...new Set(
            [name, marked, ...messages.filter(isValue), ...messages].flatMap((line) => line?.number ?? []),
          ),
        ],
      },
    },
    head,
    lines: [...new Set(telling.flatMap((line) => line?.number ?? []))],
    subject: [
      ...subject,
      isDiagnostic ? stableText(parseLocation(location?.text ?? '')?.file ?? '') : '',
    ].join('\n'),
    detail: [head, ...messages].map((line) => stableText(line.text, isValue(line))).join('\n'),
    hasLocation: location !== undefined,
    isSummary: isSummary(head, written),
    text: [above?.text, ...written.map(({ text }) => text)].join('\n'),
  };
}

function isValue({ traits }: Line): boolean {
  return (traits & COMPARISON) !== 0;
}

/** A count, an exit status, a bare `failures:` or a suite that failed because its tests did. */
function isSummary(head: Line, written: Line[]): boolean {
  if (written.some(({ text }) => SUITE_FAILED.test(text))) return true;
  const isLocated = written.some(({ traits }) => traits & LOCATION);
  if (head.traits & EXIT) return written.length === 1 || !isLocated;
  return !isLocated && ((head.traits & TOTALS) !== 0 || nameWords(head.text).length === 0);
}

/** Some reporters print each failure where it happens and again at the end. */
function withoutEchoes(reports: Report[]): Report[] {
  const unindented = ({ text }: Report) => text.replace(/^\s+/gm, '');
  return [...new Map(reports.map((report) => [unindented(report), report])).values()];
}

/** Of reports that give the same name, such as `× adds` and `FAIL adds`, the last is the fullest. */
function withoutRestatements(reports: Report[]): Report[] {
  const name = ({ head }: Report) => nameWords(stableText(head.text)).join(' ');
  const lastByName = new Map(reports.map((report) => [name(report), report.subject]));
  return reports.filter((report) => lastByName.get(name(report)) === report.subject);
}

/** Whether a line only names a failure that is reported in full elsewhere. */
function mentionTest(reports: Report[]): (line: Line) => boolean {
  const reportsByWord = new Map<string, Set<Report>>();
  for (const report of reports)
    for (const word of nameWords(report.text))
      reportsByWord.set(word, (reportsByWord.get(word) ?? new Set()).add(report));
  return ({ text }) => {
    // A summary may cut its last word short.
    const holders = nameWords(stableText(text).replace(/\w+\.\.\.$/, '')).map(
      (word) => reportsByWord.get(word) ?? new Set<Report>(),
    );
    const [rarest] = holders.toSorted((a, b) => a.size - b.size);
    return !rarest || [...rarest].some((report) => holders.every((holder) => holder.has(report)));
  };
}

function nameWords(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[^\w\u00df-\u1fff\u3040-\ud7ff]+/)
    .filter((word) => word !== '' && !NOT_A_NAME.test(word));
}
