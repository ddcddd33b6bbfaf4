import { compilerReport } from '../diagnostics.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, rowsAt, rowsFrom, withoutPrefix } from '../rows.js';

// `[error] /src/Cart.scala:10:8: not found: value Item`
const SCALA_2 = /^\[error\] (?<file>\S+\.(?:scala|java)):(?<line>\d+):(?:(?<column>\d+):)? (?<message>.+)/;
// `[error] -- [E006] Not Found Error: /src/Cart.scala:10:8`, with the message below the source.
const SCALA_3 =
  /^\[error\] -- (?:\[E\d+\] )?(?<message>[\w ]*Error): (?<file>\S+\.scala):(?<line>\d+):(?<column>\d+)/;
const WORDING = /^ +\| *(?<wording>[^\s^].*)/;
const CLOSING = /^\[error\] (?:\w+ errors? found|\(.*\) Compilation failed)/;
const LANDMARK = anyOf(SCALA_2, SCALA_3, CLOSING);

/** The Scala compiler under sbt. */
export const scalac: Format = {
  name: 'scalac',
  clues: ['[error]', 'error\x1b'],
  landmark: LANDMARK,
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const bare = withoutPrefix(lines, /^\[error\] ?/);
    const belongs = (_: string, at: number) => {
      const text = lines.at(at) ?? '';
      return text.startsWith('[error]') && !LANDMARK.test(text) && !/^\[error\] (?:\(|Total time)/.test(text);
    };
    const printed = [...matching(marks, SCALA_2), ...matching(marks, SCALA_3)].map((opening) => {
      const body = rowsFrom(bare, opening.at + 1, belongs);
      const [said] = SCALA_3.test(opening.text) ? matching(body, WORDING) : [];
      return { opening, body, message: said && `${opening.groups.message}: ${said.groups.wording}` };
    });
    return compilerReport(printed, { closings: matching(marks, CLOSING) });
  },
};
