import { stableText } from '../../text/stable-text.js';
import type { View } from '../../text/view.js';
import { parseLocation } from '../location.js';
import { type FailureBlock, findBlocks } from './blocks.js';
import { BARE_POSITION, headingOf } from './heading.js';
import type { Line } from './lines.js';
import { COMPARISON, DETAIL, EXIT, LIBRARY, LOCATION, RULE, TOTALS } from './signals.js';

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

export function findFailures(view: View, lines: readonly Line[]): Failure[] {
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
  return {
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
