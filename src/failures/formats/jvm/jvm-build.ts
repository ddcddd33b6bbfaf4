import type { LineRange } from '../../failure.js';
import type { Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, type Row, rowsFrom, spanOf, withoutPrefix } from '../rows.js';

/** Maven's `[ERROR] `, perhaps after a time. */
export const MAVEN_LEVEL = /^(?:[\d:.,]{8,12} )?\[(?:INFO|WARN|WARNING|ERROR)\] ?/;

/** How Maven and Gradle end a build in which a test or a compiler failed. */
export const EPILOGUE =
  /Failed to execute goal \S+:(?:test|verify|compile|testCompile|test-compile) |^FAILURE: Build (?:failed|completed)/;
export const EPILOGUE_CLUES = ['execute goal', 'FAILURE: Build'];

const ADVICE = anyOf(
  // Maven
  /^$|^-> \[Help|^\[Help \d\]|^Please refer to|^See .* for the individual test|^See dump files/,
  /^To see the full stack|^Re-run Maven|^For more information about the errors|^After correcting|^ +mvn /,
  // Gradle
  /^\* (?:What went wrong|Try):|^\* Get more help|^> Run with |^Run with --|^> Get more help|^> Check your code/,
  /^Execution failed for task '[^']*(?:[tT]est|[cC]ompile)[^']*'|^> There were failing tests|^> Compilation failed/,
  /^> A failure occurred while executing org.jetbrains|^ *> Compilation error\. See log/,
  /^\d+: Task failed with an exception|^-{11}$|^={78}$/,
  // The build tool's own trace, under `-e` or `--stacktrace`
  /^\* Exception is:|^(?:Caused by: )?org\.(?:apache\.maven|gradle|jetbrains)\.\S+(?:Exec\w+|Compil\w+|Fail\w+|Verif\w+):|^\s+(?:at |\.\.\. \d)/,
);
const KNOWN_CAUSE = /There are test failures|Compilation failure|^FAILURE/;

/** The lines of those epilogues, up to the first that says something new. */
export function epilogues(lines: Lines, marks: Row[]): LineRange[] {
  const bare = withoutPrefix(lines, MAVEN_LEVEL);
  return matching(matching(marks, EPILOGUE), KNOWN_CAUSE).map((mark) =>
    spanOf(
      mark,
      rowsFrom(bare, mark.at + 1, (text) => ADVICE.test(text) && !EPILOGUE.test(text)),
    ),
  );
}
