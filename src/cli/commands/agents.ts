import { HARNESSES, isHarness } from '../../agents/harnesses.js';
import { SpillError } from '../../errors.js';
import { type CommandDefinition, DIR_OPTION, JSON_OPTION, type OptionDefinition } from '../definition.js';

const INSTALL_OPTIONS: OptionDefinition[] = [
  { flags: '--project', description: "use this folder's settings, not the user's" },
  { flags: '--dry-run', description: 'show what would change, and change nothing' },
  JSON_OPTION,
];

export const AGENT_COMMANDS: CommandDefinition[] = [
  {
    name: 'install',
    arguments: '[harness]',
    summary: `Have a coding agent use spill for every command: ${HARNESSES.join(', ')}.`,
    options: INSTALL_OPTIONS,
    examples: [
      ['spill install claude', 'for Claude Code, in every project'],
      ['spill install gemini --project --dry-run', 'see what it would change here'],
      ['spill install other >> AGENTS.md', 'instructions for any other agent'],
    ],
    run: async ([harness], flags) =>
      (await import('./install.js')).default.run([harness as string], flags).then(() => ({ code: 0 })),
  },
  {
    name: 'uninstall',
    arguments: '[harness]',
    summary: "Take spill out of a coding agent's settings.",
    options: INSTALL_OPTIONS,
    examples: [['spill uninstall claude', 'undo `spill install claude`']],
    run: async ([harness], flags) =>
      (await import('./uninstall.js')).default.run([harness as string], flags).then(() => ({ code: 0 })),
  },
  {
    name: 'doctor',
    arguments: '',
    summary: 'Check the store, ripgrep and each installed integration by running them.',
    options: [DIR_OPTION, JSON_OPTION],
    examples: [['spill doctor', 'exits 2 if a check fails']],
    run: async (_, flags) => (await (await import('./doctor.js')).default.run([], flags)) ?? { code: 0 },
  },
  {
    name: 'hook',
    arguments: '<harness>',
    summary: "Answer a coding agent's hook. `spill install` sets this up.",
    options: [],
    examples: [['spill hook gemini < payload.json', 'print the reply to a recorded payload']],
    async run([harness]) {
      if (isHarness(harness)) return (await import('./hook.js')).runHook(harness, []);
      throw new SpillError('INVALID_OPTION', `there is no hook of that name. Use ${HARNESSES.join(', ')}.`);
    },
  },
];
