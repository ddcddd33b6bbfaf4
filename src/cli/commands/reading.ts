import type { CommandDefinition } from '../definition.js';

export const READING_COMMANDS: CommandDefinition[] = [];
