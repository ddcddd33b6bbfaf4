import { DESCRIPTORS, HARNESSES, harnessNamed } from '../../agents/harnesses.js';
import { install } from '../../agents/install/install.js';
import type { InstallPlan } from '../../agents/install/plan.js';
import { receiptsFolder } from '../../agents/install/receipts.js';
import { AGENTS_SNIPPET } from '../../agents/install/snippet.js';
import { SpillError } from '../../errors.js';
import { defineCommand, type Flags, shared } from '../command.js';
import { print, printJson, STDERR, STDOUT } from '../print.js';

export const SUPPORTED = HARNESSES.join(', ');

export const INSTALL_OPTIONS = {
  project: { description: "use this folder's settings, not the user's" },
  dryRun: { description: 'show what would change, and change nothing' },
  ...shared(['json']),
};

export default defineCommand({
  arguments: '[harness]',
  summary: `Have a coding agent use spill for every command: ${SUPPORTED}.`,
  options: INSTALL_OPTIONS,
  examples: [
    ['spill install claude', 'for Claude Code, in every project'],
    ['spill install gemini --project --dry-run', 'see what it would change here'],
    ['spill install other >> AGENTS.md', 'instructions for any other agent'],
  ],
  async run([name], flags) {
    const harness = harnessNamed(requireName('install', name));
    if (!harness) return printSnippet(name, flags.json);
    if (process.platform === 'win32') {
      throw new SpillError(
        'INVALID_OPTION',
        'the integrations need a POSIX shell. Use WSL, or `spill install other` for a snippet.',
      );
    }
    const plan = await install({ harness, project: flags.project ? process.cwd() : undefined }, flags.dryRun);
    const { title } = DESCRIPTORS[harness];
    return printPlan(harness, plan, flags, {
      sign: '+',
      done: `Installed for ${title}. ${plan.integration.nextStep} \`spill doctor\` tests it.`,
      unchanged: `Already installed for ${title}, in ${plan.integration.target}.`,
    });
  },
});

export function requireName(subcommand: string, name: string | undefined): string {
  if (name) return name;
  throw new SpillError(
    'INVALID_OPTION',
    `name an agent: ${SUPPORTED}, or any other for a snippet. Try: spill ${subcommand} claude`,
  );
}

function printSnippet(name: string | undefined, json = false): undefined {
  if (json) return void printJson({ harness: name, snippet: AGENTS_SNIPPET });
  print(
    STDERR,
    `spill: only ${SUPPORTED} have an automatic integration. For any other agent, add this to AGENTS.md:\n\n`,
  );
  print(STDOUT, AGENTS_SNIPPET);
}

export function printPlan(
  harness: string,
  { integration: { target }, changes, entries }: InstallPlan,
  { json, dryRun = false }: Flags<typeof INSTALL_OPTIONS>,
  words: { sign: string; done: string; unchanged: string },
): undefined {
  const files = changes
    .filter(({ path }) => !path.startsWith(receiptsFolder()))
    .map(({ path, before, after }) => ({
      path,
      action: before === undefined ? 'create' : after === undefined ? 'remove' : 'update',
    }));
  const settings = entries.map(({ path, value }) => ({ key: path.join('.'), value }));
  if (json) return void printJson({ harness, target, dryRun, files, settings });
  const lines = files.flatMap(({ path, action }) => [
    `${action} ${path}`,
    ...(path === target
      ? settings.map(({ key, value }) => `  ${words.sign} ${key}: ${JSON.stringify(value)}`)
      : []),
  ]);
  const outcome = dryRun ? 'This was a dry run, so nothing was changed.' : words.done;
  print(STDOUT, `${[...lines, files.length > 0 ? outcome : words.unchanged].join('\n')}\n`);
}
