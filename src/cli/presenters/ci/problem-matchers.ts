// GitHub's setup actions register problem matchers, which annotate the lines that they see, even inside a fence.
import type { View } from '../../../text/view.js';

interface Matcher {
  /** The runner does not tell which matchers are on, but each action leaves its tool in this variable. */
  isOn(env: NodeJS.ProcessEnv): boolean;
  row: RegExp;
  /** It takes the file from the line above a run of rows, so that must be in the log too. */
  needsHeading?: boolean;
}

const LINE_BYTES = 1000;
const cachedTool = (name: string) => (env: NodeJS.ProcessEnv) =>
  Boolean(
    env.RUNNER_TOOL_CACHE &&
      env.PATH?.replaceAll('\\', '/').includes(`${env.RUNNER_TOOL_CACHE.replaceAll('\\', '/')}/${name}/`),
  );

const MATCHERS: Matcher[] = [
  // src/cart.ts(3,7): error TS2322: …
  { isOn: cachedTool('node'), row: /^\S.*\(\d+,\d+\): error TS\d+:/ },
  //   3:7  error  'x' is not defined  no-undef
  { isOn: cachedTool('node'), row: /^\s+\d+:\d+\s+(?:error|warning)\s/, needsHeading: true },
  // ./cart.go:3:7: undefined: x
  { isOn: cachedTool('go'), row: /\.go:\d+:\d+: / },
  // Cart.cs(3,7): error CS0103: … [Shop.csproj]
  { isOn: (env) => Boolean(env.DOTNET_ROOT), row: /\(\d+,\d+\): error (?!MSB)[A-Z]+\d+: .*\]$/ },
];

/** Whether the runner will annotate a line by itself. `isInLog` says which lines the step printed. */
export function isMatched(
  line: number,
  view: View,
  isInLog: (line: number) => boolean,
  env: NodeJS.ProcessEnv,
): boolean {
  return MATCHERS.some(({ isOn, row, needsHeading }) => {
    const isRow = (at: number) => at >= 1 && isInLog(at) && row.test(view.text(at, LINE_BYTES));
    if (!isOn(env) || !isRow(line)) return false;
    let top = line;
    while (needsHeading && isRow(top)) top--;
    return isInLog(top);
  });
}
