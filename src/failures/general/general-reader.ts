// The general reader finds failures in the output of any tool, going by words and layout alone.
import { stableText } from '../../text/stable-text.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import { failureOf, type GeneralFailure } from './block-failure.js';
import { type FailureBlock, findBlocks } from './blocks.js';
import type { Line } from './lines.js';
import { takeSample } from './sample.js';
import { EXIT, LOCATION, SIGN_OFF, TOTALS } from './signals.js';
import { stagesOf } from './steps.js';

/** One of the times that an output speaks of a failure. */
interface Mention {
  failure: GeneralFailure;
  head: Line;
  /** All its lines, without their indents. */
  text: string;
}

/** Far more than an excerpt reads, since the failures are listed and compared. */
const SAMPLE = { tailLines: 5000, places: 600, placesPerKind: 200 };
const SUITE_FAILED = /\b\d+ sub\w+ failed/;
const NOT_A_NAME = /^(?:fail\w*|errors?|not|ok|tests?|npm|err)$/;

/** The failures in some ranges of an output, each once however often it is mentioned. */
export function readGeneralFailures(view: View, within: readonly LineRange[]): GeneralFailure[] {
  const { lines } = takeSample(view, SAMPLE, [], within);
  const stages = stagesOf(lines);
  const mentions = findBlocks(lines)
    .filter((block) => stages[block.head] === 'unknown' || stages[block.head] === 'failed')
    .flatMap((block) => mentionOf(view, lines, block) ?? []);
  const located = withoutEchoes(mentions.filter(isLocated));

  // What follows the totals is the tool's sign-off, or its caller's.
  const lastLocated = located.at(-1)?.head.number ?? Number.POSITIVE_INFINITY;
  const signOff =
    lines.find(({ number, traits }) => number > lastLocated && traits & TOTALS)?.number ??
    Number.POSITIVE_INFINITY;
  const isToldInFull = toldInFullTest(located);
  const others = mentions.filter(
    (mention) => !isLocated(mention) && mention.head.number < signOff && !isToldInFull(mention.head),
  );
  return [...located, ...withoutRestatements(others)].map(({ failure }) => failure);
}

function mentionOf(view: View, lines: readonly Line[], block: FailureBlock): Mention | undefined {
  const head = lines[block.head] as Line;
  const written = lines.slice(block.head, block.last + 1).filter(({ indent }) => indent >= 0);
  if (isSummary(head, written)) return undefined;
  const failure = failureOf(view, lines, block);
  return {
    failure,
    head,
    text: [failure.name, failure.file, ...written.map(({ text }) => text.trim())].join('\n'),
  };
}

function isLocated({ failure }: Mention): boolean {
  return failure.evidence.place !== undefined;
}

/** A count, an exit status, a bare `failures:` or a suite that failed because its tests did. */
function isSummary(head: Line, written: Line[]): boolean {
  if (head.traits & SIGN_OFF || written.some(({ text }) => SUITE_FAILED.test(text))) return true;
  const hasPlace = written.some(({ traits }) => traits & LOCATION);
  if (head.traits & EXIT) return written.length === 1 || !hasPlace;
  return !hasPlace && ((head.traits & TOTALS) !== 0 || nameWords(head.text).length === 0);
}

/** Some reporters print each failure where it happens and again at the end. */
function withoutEchoes(mentions: Mention[]): Mention[] {
  return [...new Map(mentions.map((mention) => [mention.text, mention])).values()];
}

/** Of mentions that give the same name, such as `× adds` and `FAIL adds`, the last is the fullest. */
function withoutRestatements(mentions: Mention[]): Mention[] {
  const nameOf = ({ head }: Mention) => nameWords(stableText(head.text)).join(' ');
  const lastByName = new Map(mentions.map((mention) => [nameOf(mention), stableText(mention.head.text)]));
  return mentions.filter((mention) => lastByName.get(nameOf(mention)) === stableText(mention.head.text));
}

/** Whether a line only names a failure that is reported in full elsewhere. */
function toldInFullTest(reports: Mention[]): (line: Line) => boolean {
  const reportsByWord = new Map<string, Set<Mention>>();
  for (const report of reports)
    for (const word of nameWords(report.text))
      reportsByWord.set(word, (reportsByWord.get(word) ?? new Set()).add(report));
  return ({ text }) => {
    // A summary may cut its last word short.
    const holders = nameWords(stableText(text).replace(/\w+\.\.\.$/, '')).map(
      (word) => reportsByWord.get(word) ?? new Set<Mention>(),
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
