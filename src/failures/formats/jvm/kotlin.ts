import { compilerReport } from '../diagnostics.js';
import type { Format } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, rowsAt, rowsFrom } from '../rows.js';
import { EPILOGUE, EPILOGUE_CLUES, routineOfBuild } from './jvm-build.js';

// `e: file:///src/Cart.kt:21:14 Unresolved reference 'Item'.`; before 1.8, `e: /src/Cart.kt: (21, 14): …`.
const ERROR =
  /^(?:e:|\[ERROR\]) (?:\[ksp\] )?(?:file:\/\/(?:\/(?=\w:))?)?(?<file>.+?\.kts?):(?: \()?(?<line>\d+)(?:(?::|, )(?<column>\d+))?\)?:? (?<message>.+)/;
// The candidates of a call, or the members to implement, follow unindented.
const CANDIDATE =
  /^(?:\s+\S|(?:(?:public|internal|protected|abstract|suspend|@\w+\S*) )*(?:fun|val|var|constructor)\b)/;

export const kotlin: Format = {
  name: 'kotlin',
  clues: ['e: file:', '] file:', '.kt: (', '.kts: (', '[ksp]', ...EPILOGUE_CLUES],
  landmark: anyOf(ERROR, EPILOGUE),
  read(lines, landmarks) {
    const marks = rowsAt(lines, landmarks);
    const printed = matching(marks, ERROR).map((opening) => ({
      opening,
      body: rowsFrom(lines, opening.at + 1, (text) => CANDIDATE.test(text)),
    }));
    if (printed.length === 0) return undefined;
    return compilerReport(printed, {
      closings: matching(marks, EPILOGUE),
      explained: routineOfBuild(lines, marks),
    });
  },
};
