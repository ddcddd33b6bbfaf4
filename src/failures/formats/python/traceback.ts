import type { Thrown } from '../account.js';
import type { Lines } from '../format.js';
import { describeChain, type Raised } from './exception.js';

export const FILE_FRAME = /^\s*File "([^"]+)", line (\d+)/;
export const CHAINED = /^(?:During handling of the above|The above exception was the direct cause)/;
/** nose and `unittest --buffer` append what the test printed. */
const CAPTURED = /^(?:-+ >> begin captured|Std(?:out|err):$)/;

/** Python's own traceback, or a chain of them. */
export function readTraceback(lines: Lines, first: number, last: number): Thrown {
  let raised: Raised = { frames: [], message: [] };
  const chain = [raised];
  let recognised = first - 1;
  for (let at = first; at <= last; at++) {
    const text = lines.at(at) as string;
    if (text === '') continue;
    if (CAPTURED.test(text)) break;
    if (CHAINED.test(text)) {
      raised = { frames: [], message: [] };
      chain.push(raised);
    } else if (raised.message.length > 0 || !(text[0] === ' ' || text.startsWith('Traceback ('))) {
      if (raised.message.push(at) === 1) recognised = at;
    } else {
      const [, file, line] = FILE_FRAME.exec(text) ?? [];
      const frame = raised.frames.at(-1);
      if (file) raised.frames.push({ at, file, line: Number(line) });
      else if (frame?.at === at - 1) frame.source = at;
      recognised = at;
    }
  }
  // unittest wraps a module that cannot be imported: its message is the real traceback.
  const inner = raised.message.find((at) => lines.at(at)?.startsWith('Traceback ('));
  const isWrapped =
    inner !== undefined && lines.at(raised.message[0] as number)?.includes('Failed to import test');
  if (isWrapped && inner > first && !lines.at(first)?.startsWith('Traceback ('))
    return readTraceback(lines, inner, last);
  return describeChain(lines, chain, recognised);
}
