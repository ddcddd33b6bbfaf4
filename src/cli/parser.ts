import { Command, CommanderError, Help, Option } from 'commander';
import { SpillError } from '../errors.js';
import { flagName, type OptionDefinition, variableName } from '../settings/options.js';
import { oneLine } from '../text/format.js';
import type { Flags, Grammar, OptionTable } from './command.js';
import { print, STDOUT } from './print.js';

export function buildParser(grammar: Grammar, name: string): Command {
  const parser = new Command(name).description(grammar.summary).exitOverride();
  parser.allowExcessArguments(grammar.explainsExtraArguments ?? false);
  if (grammar.arguments) parser.arguments(grammar.arguments);
  for (const [key, option] of Object.entries(grammar.options)) parser.addOption(buildOption(key, option));
  return parser
    .configureOutput({ writeOut: (text) => print(STDOUT, text), outputError: () => {} })
    .addHelpText('after', () => helpTable('Examples:', grammar.examples));
}

export function helpTable(title: string, rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  const help = new Help();
  return ['', title, ...rows.map(([left, right]) => help.formatItem(left, width, right, help))].join('\n');
}

/** Such as `-m, --max-count <n>`. */
export function flagsOf(key: string, { short, value }: OptionDefinition): string {
  return `${short ? `-${short}, ` : ''}${flagName(key)}${value ? ` <${value}>` : ''}`;
}

function buildOption(key: string, definition: OptionDefinition): Option {
  const { description, defaultText = definition.default, hasVariable, group, repeats, hidden } = definition;
  const details = [defaultText && `default: ${defaultText}`, hasVariable && variableName(key)].filter(
    Boolean,
  );
  const help = details.length > 0 ? `${description} (${details.join('; ')})` : description;
  const option = new Option(flagsOf(key, definition), help).hideHelp(hidden ?? false);
  if (group) option.helpGroup(group);
  return repeats ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option;
}

/** Undefined once the help has been printed. */
export function parseWith<Table extends OptionTable>(
  parser: Command,
  argv: string[],
): { args: string[]; flags: Flags<Table> } | undefined {
  try {
    parser.parse(argv, { from: 'user' });
    return { args: parser.args, flags: parser.opts() };
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const cause = oneLine(error.message.replace(/^error: /, '')).replace(/\.$/, '');
    throw new SpillError('INVALID_OPTION', `${cause}. See \`${parser.name()} --help\`.`);
  }
}

/** The library's errors name options by their keys. This has them name a command's flags. */
export function withFlagNames(error: unknown, { options }: Grammar): unknown {
  const spell = (key: string) =>
    options[key]?.short ? `-${options[key].short}` : options[key] ? flagName(key) : key;
  return error instanceof SpillError ? error.respelled(spell) : error;
}
