import {
  BUDGET_OPTIONS,
  type CommandDefinition,
  DIR_OPTION,
  JSON_OPTION,
  SESSION_OPTION,
} from '../definition.js';

const load = () => import('../run-housekeeping.js');

const listCommand: CommandDefinition = {
  name: 'list',
  arguments: '',
  summary: "List this session's saved and running outputs, newest first.",
  options: [
    { flags: '-a, --all', description: 'every session' },
    { flags: '--limit <n>', description: 'at most this many outputs', defaultText: 'what the budget holds' },
    { flags: '--skip <n>', description: 'pass over this many of the newest' },
    ...BUDGET_OPTIONS,
    DIR_OPTION,
    SESSION_OPTION,
    JSON_OPTION,
  ],
  examples: [['spill list --all --limit 10', 'the ten newest outputs in the store']],
  run: async (_args, flags) => (await load()).runList(flags),
};

const sweepCommand: CommandDefinition = {
  name: 'sweep',
  arguments: '',
  summary: 'Remove idle sessions, then the oldest outputs over the quota. It also runs by itself.',
  options: [
    {
      flags: '--older-than <duration>',
      description: 'remove sessions that have been idle this long',
      defaultText: 'SPILL_TTL, or 7d',
    },
    {
      flags: '--max-size <size>',
      description: 'the quota',
      defaultText: 'SPILL_MAX_STORE, or the less of 8GB and 10% of the filesystem',
    },
    { flags: '--dry-run', description: 'count what would go, and remove nothing' },
    DIR_OPTION,
    JSON_OPTION,
    { flags: '--background', description: 'how the automatic sweep starts its process', hidden: true },
  ],
  examples: [
    ['spill sweep --older-than 1d --dry-run', 'what a shorter TTL would free'],
    ['spill sweep --max-size 500MB', 'shrink the store'],
  ],
  run: async (_args, flags) => (await load()).runSweep(flags),
};

const clearCommand: CommandDefinition = {
  name: 'clear',
  arguments: '<session>',
  summary: "Remove one session's outputs, all but those still running.",
  options: [DIR_OPTION, JSON_OPTION],
  examples: [['spill clear build-1', 'remove a session that `spill list` names']],
  run: async ([session], flags) => (await load()).runClear(session as string, flags),
};

export const HOUSEKEEPING_COMMANDS: CommandDefinition[] = [listCommand, sweepCommand, clearCommand];
