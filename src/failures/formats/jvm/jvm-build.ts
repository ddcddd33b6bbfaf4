import type { LineRange } from '../../failure.js';
import type { Lines } from '../format.js';
import { anyOf } from '../pattern.js';
import { matching, type Row, rowsFrom, rowsNear, spanOf, withoutPrefix } from '../rows.js';

/** Maven's `[ERROR] `, perhaps after a time. */
export const MAVEN_LEVEL = /^(?:[\d:.,]{8,12} )?\[(?:INFO|WARN|WARNING|ERROR)\] ?/;

/** How Maven and Gradle end a build in which a test or a compiler failed. */
export const EPILOGUE =
  /Failed to execute goal \S+:(?:test|verify|compile|testCompile|test-compile) |^FAILURE: Build (?:failed|completed)/;
export const EPILOGUE_CLUES = ['execute goal', 'FAILURE: Build'];

const ADVICE = anyOf(
  // Maven
  /^$|^\[Help \d\]|^Please refer to|^See .* for the individual test|^See dump files/,
  /^To see the full stack|^Re-run Maven|^For more information about the errors|^After correcting|^ +mvn /,
  // Gradle
  /^\* (?:What went wrong|Try):|^\* Get more help|^> Run with |^Run with --|^> Get more help|^> Check your code/,
  /^Execution failed for task '[^']*(?:[tT]est|[cC]ompile)[^']*'|^> There were failing tests|^> Compilation failed/,
  /^> A failure occurred while executing org.jetbrains|^ *> Compilation error\. See log/,
  /^\d+: Task failed with an exception|^-{11}$|^={78}$/,
  // The build tool's own trace, under `-e` or `--stacktrace`
  /^\* Exception is:|^(?:Caused by: )?org\.(?:apache\.maven|gradle|jetbrains)\.\S+(?:Exec\w+|Compil\w+|Fail\w+|Verif\w+):|^\s+(?:at |\.\.\. \d)/,
);
const KNOWN_CAUSE = /There are test failures|Compilation failure|surefire.*:$|^FAILURE/;

const ROUTINE = anyOf(
  /^\[INFO\]|^\[(?:WARNING|ERROR)\](?: COMPILATION ERROR :)?$|^(?:Download(?:ing|ed)?|Progress \()/,
  /^> Task \S+(?: [A-Z]+-[A-Z-]+| SKIPPED)?$|^BUILD FAILED in |^\d+ actionable tasks?:/,
  /^\[WARNING\] (?:Plugin validation issues|For more or less details| \* \S+$)/,
  // What PowerShell adds below a program's first line of stderr
  /^At \S+:\d+ char:\d+$|^ *\+ (?:~+$|CategoryInfo|FullyQualifiedErrorId)/,
  /^Deprecated Gradle features|^You can use '--warning-mode|^For more on this, please refer/,
);
/** Maven goes on with this after repeating the compiler's errors. */
const HELP = /\[ERROR\] -> \[Help 1\]$/;

/** What is no news once the failures are read: the build's progress, and its epilogue up to a line that says more. */
export function routineOfBuild(lines: Lines, marks: Row[]): LineRange[] {
  const bare = withoutPrefix(lines, MAVEN_LEVEL);
  const routine = rowsNear(
    lines,
    anyOf(ROUTINE, HELP),
    marks.map(({ at }) => at),
  );
  const epilogues = [...matching(matching(marks, EPILOGUE), KNOWN_CAUSE), ...matching(routine, HELP)];
  const isAdvice = (text: string) => ADVICE.test(text) && !EPILOGUE.test(text);
  return [
    ...routine.map((row) => spanOf(row)),
    ...epilogues.map((row) => spanOf(row, rowsFrom(bare, row.at + 1, isAdvice))),
  ];
}
