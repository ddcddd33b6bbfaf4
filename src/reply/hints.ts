import type { Options, Settings } from '../settings/settings.js';
import type { Pointer } from '../store/pointer.js';
import { shellQuote } from '../text/format.js';

/** A call that a reply suggests on its output. The options have the library's names; false and undefined are left out. */
export interface Hint {
  command: 'read' | 'grep' | 'diff' | 'failures' | 'wait' | 'stop';
  patterns?: string[];
  options?: HintOptions;
}

export type HintOptions = Record<string, string | string[] | number | boolean | undefined>;

/** As the `program` of a reply, this makes its hints calls of tools, such as `spill_read({"ref":"k3f9a2"})`. */
export const TOOL_PREFIX = 'spill_';

export const NEXT_PAGE = 'Next page: ';

/** As a person types them for grep: before the pattern. */
const LEADING_FLAGS: Record<string, string> = {
  ignoreCase: '-i',
  extendedRegexp: '-E',
  fixedStrings: '-F',
  wordRegexp: '-w',
  lineRegexp: '-x',
  invertMatch: '-v',
  onlyMatching: '-o',
  group: '--group',
  beforeContext: '-B',
  afterContext: '-A',
};

export function hintText(
  { command, patterns = [], options = {} }: Hint,
  { program, ref, call }: Pointer & { call?: string },
): string {
  if (program === TOOL_PREFIX) {
    // The host sets the budget.
    const input = { ref: call ?? ref, pattern: patterns[0], ...options, budget: undefined };
    return `${program}${command}(${JSON.stringify(input, (_key, value) => (value === false ? undefined : value))})`;
  }
  const isOneWord = patterns.length === 1 && !patterns[0]?.startsWith('-');
  const pick = (leading: boolean) =>
    optionWords(
      Object.fromEntries(Object.entries(options).filter(([key]) => key in LEADING_FLAGS === leading)),
    );
  const patternWords = isOneWord ? patterns : patterns.flatMap((pattern) => ['-e', pattern]);
  const before = [command, ...pick(true), ...patternWords];
  return [program, ...before.map(shellQuote), ref, ...pick(false).map(shellQuote)].join(' ');
}

export function optionWords(options: HintOptions): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    const flag = LEADING_FLAGS[key] ?? (key === 'maxCount' ? '-m' : `--${key}`);
    if (value === undefined || value === false) return [];
    return value === true ? flag : [value].flat().flatMap((one) => [flag, String(one)]);
  });
}

/** A budget that was given is carried into the next command. A variable carries itself. */
export function carriedBudget({ budget, context }: Options, { budgetTokens }: Settings): HintOptions {
  return budget === undefined && context === undefined ? {} : { budget: budgetTokens };
}
