import type { CommandDefinition } from '../definition.js';

export const HOUSEKEEPING_COMMANDS: CommandDefinition[] = [];
