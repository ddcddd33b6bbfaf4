import type { CommandDefinition } from '../definition.js';

export const COMPARING_COMMANDS: CommandDefinition[] = [];
