import {
  BUDGET_OPTIONS,
  type CommandDefinition,
  DIR_OPTION,
  JSON_OPTION,
  SESSION_OPTION,
} from '../definition.js';

const SHARED_OPTIONS = [...BUDGET_OPTIONS, DIR_OPTION, SESSION_OPTION, JSON_OPTION];

const readCommand: CommandDefinition = {
  name: 'read',
  arguments: '[ref]',
  summary: 'Page through a saved or running output, with line numbers.',
  options: [
    { flags: '--offset <line>', description: 'start at this line, counted from 1' },
    { flags: '--limit <n>', description: 'at most this many lines' },
    { flags: '--lines <A-B>', description: 'these lines; A- runs to the end' },
    { flags: '--tail <n>', description: 'the last lines' },
    { flags: '--bytes <A-B>', description: 'these bytes, counted from 0; A- runs to the end' },
    { flags: '--raw', description: 'the exact bytes, with no cleaning, numbers or budget' },
    ...SHARED_OPTIONS,
  ],
  examples: [
    ['spill read --tail 40', 'the end of the latest run'],
    ['spill read k3f9a2 --lines 8100-8140', 'some lines of a run'],
    ['spill read k3f9a2 --raw > build.log', 'an exact copy'],
  ],
  run: async ([ref], flags) => (await import('../run-read.js')).runRead(ref, flags),
};

export const READING_COMMANDS: CommandDefinition[] = [readCommand];
