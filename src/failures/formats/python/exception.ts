import { type Place, present, type Thrown } from '../account.js';
import type { Lines } from '../format.js';
import { trimmed } from '../scan.js';

export interface Frame extends Place {
  /** The line of code, if it was printed. */
  source?: number;
}

/** One link of a chain of exceptions. */
export interface Raised {
  /** Outermost first. */
  frames: Frame[];
  /** The exception's line, then the rest of its message. */
  message: number[];
}

/** Installed packages, the standard library and test frameworks. */
const FOREIGN =
  /(?:site|dist)-packages|[/\\]lib[/\\]python\d|python\d*[/\\]lib[/\\]|[/\\]Lib[/\\]|^<|[/\\](?:unittest|django[/\\]test|_pytest)[/\\]|sympy[/\\](?:utilities|testing)[/\\](?:runtests|pytest)/;
/** What pytest and unittest put in a message besides the values: hints, and `?` rows that underline a change. */
const PADDING =
  /^(?:E\s*)?\s*(?:$|\? |Use -v|Omitting \d+ identical|\.\.\.Full output|Full diff:|Diff is \d+ char|[\^~]+$)/;
const CHANGE = /^(?:E\s+)?[-+] /;
const FIRST_MESSAGE_LINES = 5;
const MAX_MESSAGE_LINES = 12;
const MAX_OTHER_FRAMES = 2;

/** The last exception of a chain is the failure, and the first its root cause. */
export function describeChain(lines: Lines, chain: Raised[], last: number): Thrown {
  const { frames, message } = chain.at(-1) ?? { frames: [], message: [] };
  const own = frames.filter(({ file }) => !FOREIGN.test(file));
  const place = own.at(-1) ?? frames.at(-1);
  const test = own[0];
  const root = chain.length > 1 ? chain[0] : undefined;
  const rootPlace = root?.frames.findLast(({ file }) => !FOREIGN.test(file));
  const rest = tellingLines(lines, message.slice(1));
  const textOf = (at?: number) => trimmed(lines, at).replace(/^E\s+/, '');
  const opening = textOf(message[0]);
  const details = present(
    ...rest.slice(0, FIRST_MESSAGE_LINES),
    place?.source,
    root?.message[0],
    test?.at,
    test?.source,
    ...rest.slice(FIRST_MESSAGE_LINES),
    rootPlace?.at,
    rootPlace?.source,
    ...own
      .slice(1, -1)
      .slice(-MAX_OTHER_FRAMES)
      .map(({ at }) => at),
  );
  return {
    // numpy's assertions start their text on the next line.
    message: opening.endsWith(':') ? `${opening} ${textOf(rest[0])}`.trim() : opening,
    file: place?.file,
    line: place?.line,
    evidence: { message: message[0], place: place?.at, details },
    last,
  };
}

/** In a long diff, only the changes. */
function tellingLines(lines: Lines, positions: number[]): number[] {
  const filled = positions.filter((at) => !PADDING.test(lines.at(at) as string));
  if (filled.length <= FIRST_MESSAGE_LINES) return filled;
  const changes = filled.filter((at) => CHANGE.test(lines.at(at) as string));
  if (changes.length === 0) return filled.slice(0, FIRST_MESSAGE_LINES);
  return [...new Set([filled[0] as number, ...changes])].slice(0, MAX_MESSAGE_LINES);
}
