import type { CommandDefinition } from '../definition.js';

export const AGENT_COMMANDS: CommandDefinition[] = [];
