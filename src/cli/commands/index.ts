import type { CommandDefinition } from '../definition.js';
import { AGENT_COMMANDS } from './agents.js';
import { COMPARING_COMMANDS } from './comparing.js';
import { HOUSEKEEPING_COMMANDS } from './housekeeping.js';
import { READING_COMMANDS } from './reading.js';

export const SUBCOMMANDS: CommandDefinition[] = [
  ...READING_COMMANDS,
  ...COMPARING_COMMANDS,
  ...HOUSEKEEPING_COMMANDS,
  ...AGENT_COMMANDS,
];
