// Rewrites the reference section of docs/commands.md from the definitions that `--help` is made from.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { SUBCOMMANDS } from '../src/cli/commands/index.js';
import { wrapperCommand } from '../src/cli/commands/wrapper.js';
import type { CommandDefinition, OptionDefinition } from '../src/cli/definition.js';
import { optionVariable } from '../src/cli/parser.js';
import { packageFile } from '../src/package-files.js';

export const COMMANDS_PAGE = packageFile('docs/commands.md');
const MARKER = '<!-- scripts/reference.ts writes the rest of this page. -->';

/** The page, with everything after the marker made anew. */
export function withReference(page: string): string {
  if (!page.includes(MARKER)) throw new Error(`${COMMANDS_PAGE} has lost the line ${MARKER}`);
  const sections = [
    section('spill', 'spill [options] -- <command> [args…]', wrapperCommand),
    ...SUBCOMMANDS.map((command) =>
      section(
        `spill ${command.name}`,
        `spill ${command.name} [options] ${command.arguments}`.trim(),
        command,
      ),
    ),
  ];
  return `${[page.slice(0, page.indexOf(MARKER)) + MARKER, ...sections].join('\n\n')}\n`;
}

function section(
  title: string,
  usage: string,
  { summary, options, examples }: Omit<CommandDefinition, 'run'>,
): string {
  const rows = options.filter(({ hidden }) => !hidden).map(optionRow);
  const table = ['| Option | Meaning | Default | Variable |', '|-|-|-|-|', ...rows].join('\n');
  const width = Math.max(...examples.map(([line]) => line.length));
  const block = ['```sh', ...examples.map(([line, purpose]) => `${line.padEnd(width)}  # ${purpose}`), '```'];
  const parts = [
    `### ${title}`,
    `\`${usage}\``,
    prose(summary),
    rows.length > 0 && table,
    examples.length > 0 && block.join('\n'),
  ];
  return parts.filter(Boolean).join('\n\n');
}

function optionRow(option: OptionDefinition): string {
  const variable = optionVariable(option);
  const cells = [
    `\`${option.flags}\``,
    prose(option.description),
    prose(option.defaultText ?? ''),
    variable ? `\`${variable}\`` : '',
  ];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

/** Markdown would take `<tmp>` for a tag. */
function prose(text: string): string {
  return text.replaceAll('<', '\\<');
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(COMMANDS_PAGE, withReference(readFileSync(COMMANDS_PAGE, 'utf8')));
