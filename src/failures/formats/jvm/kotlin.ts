import { compilerReport, type Diagnostic } from '../diagnostics.js';
import type { Format, Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, type Row, rowsAt, rowsFrom } from '../rows.js';
import { EPILOGUE, EPILOGUE_CLUES, routineOfBuild } from './jvm-build.js';

// `e: file:///src/Cart.kt:21:14 Unresolved reference 'Item'.`; before 1.8, `e: /src/Cart.kt: (21, 14): …`.
const ERROR =
  /^(?:(?:\S+ : )?e:|\[ERROR\]) (?:\[ksp\] )?(?:file:\/\/(?:\/(?=\w:))?)?(?<file>.+?\.kts?):(?: \()?(?<line>\d+)(?:(?::|, )(?<column>\d+))?\)?:? (?<message>.+)/;
// PowerShell wraps what a program writes to stderr, even within a path, and starts it with `gradlew : `.
const WRAPPED = /^(?:\S+ : )?e: file:\/\/\/\w:/;
const NEXT = /^(?:$|[ew]:(?: |$)|> Task|FAILURE: |At \S+:\d+ char:)/;
const MAX_WRAPPED_LINES = 6;
// The candidates of a call, or the members to implement, follow unindented.
const CANDIDATE =
  /^(?:\s+\S|(?:(?:public|internal|protected|abstract|suspend|@\w+\S*) )*(?:fun|val|var|constructor)\b)/;

export const kotlin: Format = {
  name: 'kotlin',
  clues: ['e: file:', '] file:', '.kt: (', '.kts: (', '[ksp]', ...EPILOGUE_CLUES],
  landmark: anyOf(ERROR, WRAPPED, EPILOGUE),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = marks.flatMap((mark) => readError(lines, mark) ?? []);
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      closings: matching(marks, EPILOGUE),
      explained: routineOfBuild(lines, marks),
    });
  },
};

function readError(lines: Lines, mark: Row): Diagnostic | undefined {
  const isRest = (text: string, at: number) =>
    WRAPPED.test(mark.text) && at < mark.at + MAX_WRAPPED_LINES && !NEXT.test(text) && !CANDIDATE.test(text);
  const rest = rowsFrom(lines, mark.at + 1, isRest);
  const whole = rest.reduce(
    (text, row) => text + (/\.kts?:\d+:\d+/.test(text) ? ' ' : '') + row.text,
    mark.text,
  );
  const [opening] = matching([{ at: mark.at, text: whole }], ERROR);
  const candidates = rowsFrom(lines, mark.at + rest.length + 1, (text) => CANDIDATE.test(text));
  return opening && { opening, body: [...rest, ...candidates] };
}
