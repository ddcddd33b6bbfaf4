import type { Exit } from './signals.js';

/** One option, as the parser, `--help` and the reference page all read it. */
export interface OptionDefinition {
  /** In commander's syntax, such as `-m, --max-count <n>`. */
  flags: string;
  description: string;
  /** True if a `SPILL_*` variable of the same name also sets it. */
  hasVariable?: boolean;
  defaultText?: string;
  /** The heading that it stands under in `--help`. */
  group?: string;
  /** Each use adds to a list. */
  repeats?: boolean;
  /** Accepted from habit, and not advertised. */
  hidden?: boolean;
}

/** Parsed options by their camel-case names. Values stay text, for the library to check. */
export type Flags = Record<string, string | string[] | boolean | undefined>;

export interface CommandDefinition {
  name: string;
  /** In commander's syntax, such as `<pattern> [ref]`. */
  arguments: string;
  /** The command has a better message for too many arguments than the parser's. */
  explainsExtraArguments?: boolean;
  summary: string;
  options: OptionDefinition[];
  examples: [commandLine: string, purpose: string][];
  /** Imports its implementation when called, so that no command pays for another's start-up. */
  run(args: string[], flags: Flags): Promise<Exit>;
}

export const JSON_OPTION: OptionDefinition = { flags: '--json', description: 'print the result as JSON' };

export const BUDGET_OPTIONS: OptionDefinition[] = [
  {
    flags: '--budget <tokens>',
    description: "most that is printed, spill's own lines included",
    hasVariable: true,
    defaultText: '2000',
  },
  {
    flags: '--context <tokens>',
    description: "the conversation's size; the budget is 25% of it, at least 2000",
    hasVariable: true,
  },
];

export const HEAD_OPTION: OptionDefinition = {
  flags: '--head <percent>',
  description: 'force a plain head and tail split',
  hasVariable: true,
};

export const DIR_OPTION: OptionDefinition = {
  flags: '--dir <path>',
  description: 'the store',
  hasVariable: true,
  defaultText: '<tmp>/spill-<uid>',
};

export const SESSION_OPTION: OptionDefinition = {
  flags: '--session <id>',
  description: 'the folder in the store',
  hasVariable: true,
  defaultText: "the harness's or CI's id, else one per project",
};

export const TRUST_OPTIONS: OptionDefinition[] = [
  {
    flags: '--trust <class>',
    description: "the producer's trust class; untrusted output is printed in an envelope",
    hasVariable: true,
    defaultText: 'first-party-user-defined',
  },
  {
    flags: '--sensitivity <tier>',
    description: 'public, internal or secret; secret output is never saved',
    hasVariable: true,
  },
];
