import { compilerReport, type Diagnostic, UNDERLINE } from '../diagnostics.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { indentOf, type Match, matching, rowsAt, rowsFrom, withoutPrefix } from '../rows.js';
import { totalOf } from '../tally.js';
import { EPILOGUE, EPILOGUE_CLUES, MAVEN_LEVEL, routineOfBuild } from './jvm-build.js';

// `[ERROR] /src/Cart.java:[3,24] cannot find symbol`
const IN_MAVEN =
  /(?:\[ERROR\] |^(?=\S+\] error: ))(?<file>[^\s[][^[]*\.java):\[(?<line>\d+)(?:,(?<column>\d+))?\] (?:error: )?(?<message>(?!warning:|\[[a-z-]+\] ).+)/;
// `src/Cart.java:3: error: cannot find symbol`. Gradle repeats it indented, and Ant puts `[javac]` first.
const PLAIN =
  /^ *(?:\[javac\] |e: )?(?<file>[^\s[]\S*(?: \S+){0,3}\.java):(?<line>\d+): error: (?<message>.+)/;
const TOTAL = /^(?:\[INFO\]| *\[javac\])? *(?<failed>\d+) errors?$/;
const OPENING = anyOf(IN_MAVEN, PLAIN, /\.java:\S+ warning: /);
const NOTE = /^(?:\s+\S|(?:symbol|location|required|found|reason) *:)/;

export const javac: Format = {
  name: 'javac',
  // `ava:[` is `.java:[`, less the start that every frame of a trace shares.
  clues: [': error: ', 'ava:[', '1 error', ' errors', ...EPILOGUE_CLUES],
  landmark: anyOf(IN_MAVEN, PLAIN, TOTAL, EPILOGUE),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const bare = withoutPrefix(lines, anyOf(MAVEN_LEVEL, /^ *\[javac\] ?/));
    const printed = [...matching(marks, IN_MAVEN), ...matching(marks, PLAIN)]
      .sort((a, b) => a.at - b.at)
      .map((opening) => readError(lines, bare, opening));
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      totals: matching(marks, TOTAL).map(totalOf),
      closings: matching(marks, EPILOGUE),
      explained: routineOfBuild(lines, marks),
    });
  },
};

function readError(lines: Lines, bare: Lines, opening: Match): Diagnostic {
  const underline = bare.at(opening.at + 2) ?? '';
  const hasSource = UNDERLINE.test(underline);
  const body = rowsFrom(bare, opening.at + 1, (text, at) => {
    if (OPENING.test(lines.at(at) ?? '') || TOTAL.test(text)) return false;
    return (hasSource && at <= opening.at + 2) || NOTE.test(text);
  });
  // Only the underline tells two like errors on one line apart.
  if (hasSource) opening.groups.column ??= String(underline.length - indentOf(bare.at(opening.at) ?? ''));
  // `cannot find symbol` says which on a line of its own.
  const symbol = matching(body, /^\s*symbol *: +(?<symbol>.+)/)[0]?.groups.symbol;
  const { message } = opening.groups;
  // Each missing package or mismatched type needs its own fix, so the names in a message are part of its kind.
  return { opening, body, message: symbol && `${message}: ${symbol}`, kindKey: message };
}
