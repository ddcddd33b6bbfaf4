import { OPTIONS, type OptionDefinition, type OptionKey } from '../settings/options.js';
import type { Exit } from './signals.js';

/** A command's options by their camel-case names, which are the library's too. */
export type OptionTable = Record<string, OptionDefinition>;

type FlagValue<Option> = Option extends { repeats: true }
  ? string[]
  : Option extends { parse(name: string, value: never): infer Word extends string }
    ? Word
    : Option extends { value: string }
      ? string
      : boolean;

/** What the command line gave. Values stay text, for the library to check. */
export type Flags<Table> = { -readonly [Key in keyof Table]?: FlagValue<Table[Key]> };

/** What the parser, `--help`, completion and the reference page know of a command. */
export interface Grammar<Table extends OptionTable = OptionTable> {
  /** In commander's syntax, such as `<pattern> [ref]`. */
  arguments?: string;
  /** The command has a better message for too many arguments than the parser's. */
  explainsExtraArguments?: boolean;
  /** The words that its argument may be, for completion. */
  choices?: readonly string[];
  summary: string;
  options: Table;
  examples: [commandLine: string, purpose: string][];
}

export interface CommandDefinition<Table extends OptionTable = OptionTable> extends Grammar<Table> {
  // biome-ignore lint/suspicious/noConfusingVoidType: a command that returns nothing exits 0.
  run(args: string[], flags: Flags<Table>): Promise<Exit | void>;
}

/** Gives `run` its flags' types. */
export const defineCommand = <const Table extends OptionTable>(command: CommandDefinition<Table>) => command;

/** Rows of the shared table, under a heading in `--help` if one is given. */
export function shared<Key extends OptionKey>(keys: Key[], group?: string): Pick<typeof OPTIONS, Key> {
  const rows = {} as Pick<typeof OPTIONS, Key>;
  for (const key of keys) rows[key] = { ...OPTIONS[key], group };
  return rows;
}

/** For a command that answers from a stored output, within the budget. */
export const READING_OPTIONS = shared(['budget', 'context', 'dir', 'session', 'json']);
