import { readingCommands } from '../grants.js';
import { isObject } from '../json.js';

/**
 * OpenCode's `permission` setting with spill's reading commands allowed, or undefined if it needs no change. The
 * last rule that matches wins, so they go straight after the user's catch-all, and before each other rule.
 */
export function withGrants(permission: unknown, programs: string[]): object | undefined {
  const tools = asRules(permission);
  const bash = asRules(tools.bash);
  const catchAll = bash['*'] ?? tools['*'] ?? 'allow';
  // A rule for a tool that is denied outright would offer it to the model again.
  const isDisabled = catchAll === 'deny' && Object.keys(bash).every((pattern) => pattern === '*');
  if (catchAll === 'allow' || isDisabled) return undefined;

  const commands = readingCommands(programs);
  const grants: [pattern: string, action: unknown][] = [
    ...commands.map((command): [string, unknown] => [`${command} *`, 'allow']),
    // A pattern covers a command's redirections too, and those write.
    ...commands.map((command): [string, unknown] => [`${command} *>*`, catchAll]),
  ];
  const rules = Object.entries(bash);
  const position = rules.findIndex(([pattern]) => pattern === '*') + 1;
  rules.splice(position, 0, ...grants.filter(([pattern]) => !(pattern in bash)));
  return { ...tools, bash: Object.fromEntries(rules) };
}

function asRules(setting: unknown): Record<string, unknown> {
  if (typeof setting === 'string') return { '*': setting };
  return isObject(setting) ? setting : {};
}
