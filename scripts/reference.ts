// Writes docs/reference.md from the definitions that `--help` is made from.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Grammar } from '../src/cli/command.js';
import { loadEveryCommand } from '../src/cli/commands/index.js';
import { WRAPPER } from '../src/cli/commands/wrapper.js';
import { flagsOf } from '../src/cli/parser.js';
import { packageFile } from '../src/package-files.js';
import { OPTIONS, type OptionDefinition, variableName } from '../src/settings/options.js';

export const REFERENCE_PAGE = packageFile('docs/reference.md');

export async function reference(): Promise<string> {
  const commands = await loadEveryCommand();
  const hasFlag = (key: string) => [WRAPPER, ...commands.values()].some(({ options }) => key in options);
  const variables = Object.entries<OptionDefinition>(OPTIONS)
    .filter(([key]) => !hasFlag(key))
    .map(([key, option]) => [`\`${variableName(key)}\``, ...meaningAndDefault(option)]);
  const parts = [
    '# Reference',
    '<!-- `npm run reference` writes this page from the definitions in src/cli/commands. -->',
    'Every command and option, as `--help` prints them. An option wins over its variable, and an empty variable is unset. [Commands](commands.md) explains how they behave.',
    section('spill', 'spill [options] -- <command> [args…]', WRAPPER),
    ...[...commands].map(([name, command]) =>
      section(`spill ${name}`, `spill ${name} [options] ${command.arguments ?? ''}`.trim(), command),
    ),
    '## Variables without an option',
    table(['Variable', 'Meaning', 'Default'], variables),
  ];
  return `${parts.join('\n\n')}\n`;
}

function section(title: string, usage: string, { summary, options, examples }: Grammar): string {
  const rows = Object.entries(options)
    .filter(([, { hidden }]) => !hidden)
    .map(([key, option]) => [
      `\`${flagsOf(key, option)}\``,
      ...meaningAndDefault(option),
      option.hasVariable ? `\`${variableName(key)}\`` : '',
    ]);
  const width = Math.max(...examples.map(([line]) => line.length));
  const block = ['```sh', ...examples.map(([line, purpose]) => `${line.padEnd(width)}  # ${purpose}`), '```'];
  const parts = [
    `## ${title}`,
    `\`${usage}\``,
    prose(summary),
    rows.length > 0 && table(['Option', 'Meaning', 'Default', 'Variable'], rows),
    examples.length > 0 && block.join('\n'),
  ];
  return parts.filter(Boolean).join('\n\n');
}

function meaningAndDefault(option: OptionDefinition): string[] {
  return [prose(option.description), prose(String(option.defaultText ?? option.default ?? ''))];
}

function table(headings: string[], rows: string[][]): string {
  const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(headings), `${'|-'.repeat(headings.length)}|`, ...rows.map(row)].join('\n');
}

/** Markdown would take `<tmp>` for a tag. */
function prose(text: string): string {
  return text.replaceAll('<', '\\<');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(REFERENCE_PAGE, await reference());
