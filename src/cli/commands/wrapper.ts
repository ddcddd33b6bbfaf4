import {
  BUDGET_OPTIONS,
  type CommandDefinition,
  DIR_OPTION,
  HEAD_OPTION,
  JSON_OPTION,
  type OptionDefinition,
  SESSION_OPTION,
  TRUST_OPTIONS,
} from '../definition.js';

const [budget, context] = BUDGET_OPTIONS as [OptionDefinition, OptionDefinition];

const COMMON: OptionDefinition[] = [
  { flags: '-c, --shell <line>', description: 'run a line in the shell' },
  budget,
  {
    flags: '--timeout <duration>',
    description: 'end the command and its descendants after this long, with status 124',
    hasVariable: true,
  },
  { flags: '--tee', description: 'also stream the output live', hasVariable: true },
  JSON_OPTION,
];

const OTHER: OptionDefinition[] = [
  context,
  {
    flags: '--threshold <tokens>',
    description: 'output up to this size passes through',
    hasVariable: true,
    defaultText: 'the budget',
  },
  HEAD_OPTION,
  { flags: '--quiet', description: 'no notices while running', hasVariable: true },
  DIR_OPTION,
  SESSION_OPTION,
  { flags: '--call <id>', description: "the output's id", defaultText: 'short and random' },
  {
    flags: '--max-file <size>',
    description: 'cap on one saved output; also at most half the quota and half the free space',
    hasVariable: true,
    defaultText: '2GB',
  },
  ...TRUST_OPTIONS,
];

export const wrapperCommand: Omit<CommandDefinition, 'run'> = {
  name: 'spill',
  arguments: '[command...]',
  summary:
    'Run a command. Small output passes through; big output is saved, and an excerpt shows why it failed.',
  options: [...COMMON, ...OTHER.map((option) => ({ ...option, group: 'More options:' }))],
  examples: [
    ['spill -- npm test', 'run a command'],
    ["spill -c 'make && make check'", 'run a shell line'],
    ['docker logs api 2>&1 | spill', 'excerpt standard input'],
  ],
};
