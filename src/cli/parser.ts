import { Command, CommanderError, Help, Option } from 'commander';
import { SpillError } from '../errors.js';
import { variableName } from '../settings/settings.js';
import { oneLine } from '../text/format.js';
import type { CommandDefinition, Flags, OptionDefinition } from './definition.js';
import { print, STDOUT } from './print.js';

type Grammar = Omit<CommandDefinition, 'run'>;

export function buildParser(grammar: Grammar, name: string): Command {
  const parser = new Command(name).description(grammar.summary).exitOverride();
  parser.allowExcessArguments(grammar.explainsExtraArguments ?? false);
  if (grammar.arguments) parser.arguments(grammar.arguments);
  for (const option of grammar.options) parser.addOption(buildOption(option));
  return parser
    .configureOutput({ writeOut: (text) => print(STDOUT, text), outputError: () => {} })
    .addHelpText('after', () => helpTable('Examples:', grammar.examples));
}

export function helpTable(title: string, rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  const help = new Help();
  return ['', title, ...rows.map(([left, right]) => help.formatItem(left, width, right, help))].join('\n');
}

export function optionVariable({ flags, hasVariable }: OptionDefinition): string | undefined {
  return hasVariable ? variableName(new Option(flags).attributeName()) : undefined;
}

function buildOption(definition: OptionDefinition): Option {
  const { flags, description, defaultText, group, repeats, hidden = false } = definition;
  const details = [defaultText && `default: ${defaultText}`, optionVariable(definition)]
    .filter(Boolean)
    .join('; ');
  const option = new Option(flags, details ? `${description} (${details})` : description).hideHelp(hidden);
  if (group) option.helpGroup(group);
  return repeats ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option;
}

/** Undefined once the help or the version has been printed. */
export function parseWith(parser: Command, argv: string[]): { args: string[]; flags: Flags } | undefined {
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
