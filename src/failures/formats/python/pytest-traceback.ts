import { present, type Thrown } from '../account.js';
import type { Lines } from '../format.js';
import { firstMatch, lastMatch, trimmed } from '../scan.js';
import { describeChain, type Raised } from './exception.js';
import { CHAINED, FILE_FRAME, readTraceback } from './traceback.js';

/** `a.py:3: in f` precedes its source line; `a.py:3:` and `a.py:3: KeyError` follow theirs, marked with `>`. */
const FRAME = /^((?:[A-Z]:)?[^\s:][^:]*):(\d+):(?: (in \S+|\w+))?$/;
/** Where a test asks for a fixture that does not exist. */
const REQUEST = /^file (.+), line (\d+)$/;
const CAPTURED = /^-+ Captured .+ -+$/;
const EXCEPTION = /^E {3}\s*[\w.]+(?:Error|Exception)\b/;
/** `price = 300, due = 23`, which pytest prints first. Objects alone, as in `self = <…>`, tell nothing. */
const ARGUMENTS = /^(?!(?:\w+ = <[^>]*>+(?:, )?)+$)\w+ = /;
const PRINTED_EXCEPTION = /^[\w.]+(?:Error|Exception): /;

/** One failure's traceback in any of pytest's styles: long, short or native. */
export function readPytestTraceback(lines: Lines, first: number, last: number): Thrown {
  let raised: Raised = { frames: [], message: [] };
  const chain = [raised];
  let marked: number | undefined;
  let recognised = first - 1;
  let end = first;
  for (; end <= last; end++) {
    const text = lines.at(end) as string;
    const lead = text[0];
    if (lead === undefined || lead === ' ') continue;
    if (lead === '-' && CAPTURED.test(text)) break;
    if (lead === 'E' && (text.length === 1 || text[1] === ' ')) {
      raised.message.push(end);
      recognised = end;
    } else if (lead === '>') {
      marked = end;
    } else if (CHAINED.test(text)) {
      raised = { frames: [], message: [] };
      chain.push(raised);
    } else {
      const [, file, line, what] = FRAME.exec(text) ?? REQUEST.exec(text) ?? [];
      if (!file) continue;
      const isSourceBelow = (what?.startsWith('in ') || lead === 'f') && lines.at(end + 1)?.startsWith('  ');
      raised.frames.push({ at: end, file, line: Number(line), source: isSourceBelow ? end + 1 : marked });
      marked = undefined;
      recognised = end;
    }
  }
  if (raised.message.length === 0) return readUnmarked(lines, first, end - 1, raised);
  placeSyntaxError(lines, raised);
  const thrown = describeChain(lines, chain, recognised);
  const given = firstMatch(lines, ARGUMENTS, first, Math.min(first + 3, last));
  // A server's own exception, where the test saw only status 500.
  const printed = lastMatch(lines, PRINTED_EXCEPTION, end, last);
  thrown.evidence.details.push(...present(printed, given));
  return thrown;
}

/** A syntax error gives its place and source above its name. */
function placeSyntaxError(lines: Lines, raised: Raised): void {
  const [at = 0, source] = raised.message;
  const [, file, line] = FILE_FRAME.exec(lines.at(at)?.slice(1) ?? '') ?? [];
  if (!file) return;
  raised.frames.push({ at, file, line: Number(line), source });
  const named = raised.message.findIndex((position) => EXCEPTION.test(lines.at(position) as string));
  raised.message = raised.message.slice(Math.max(0, named));
}

/** With no `E` lines: a native traceback, a doctest, or one sentence, such as "worker 'gw0' crashed". */
function readUnmarked(lines: Lines, first: number, last: number, { frames }: Raised): Thrown {
  const native = firstMatch(lines, /^Traceback \(/, first, last);
  if (native !== undefined) return readTraceback(lines, native, last);
  const opening =
    firstMatch(lines, /^(?:Expected(?: nothing|:)$|UNEXPECTED EXCEPTION)/, first, last) ??
    firstMatch(lines, /^(?!\[gw\d+\] |\w+ = )\S/, first, last);
  if (opening === undefined) return { evidence: { details: [] }, last: first - 1 };
  const end = frames[0]?.at ?? opening + 1;
  const message = Array.from({ length: Math.max(1, end - opening) }, (_, at) => opening + at);
  const thrown = describeChain(lines, [{ frames, message }], frames[0]?.at ?? opening);
  if (/^\d+ +>>> /.test(trimmed(lines, opening - 1))) thrown.evidence.details.push(opening - 1);
  return thrown;
}
