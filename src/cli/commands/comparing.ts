import {
  BUDGET_OPTIONS,
  type CommandDefinition,
  DIR_OPTION,
  JSON_OPTION,
  SESSION_OPTION,
} from '../definition.js';

const diffCommand: CommandDefinition = {
  name: 'diff',
  arguments: '[ref] [older-ref]',
  summary: 'Show what changed between two runs: the status, and failures that are new, gone or still there.',
  options: [...BUDGET_OPTIONS, DIR_OPTION, SESSION_OPTION, JSON_OPTION],
  examples: [
    ['spill diff', 'the latest run against the previous run of its command'],
    ['spill diff k3f9a2 b7x2mq', 'one run against an older one'],
  ],
  async run([ref, olderRef], flags) {
    const [{ diff }, { report }] = await Promise.all([import('../../api/diff.js'), import('../report.js')]);
    report(await diff(ref, olderRef, flags), flags);
    return { code: 0 };
  },
};

export const COMPARING_COMMANDS: CommandDefinition[] = [diffCommand];
