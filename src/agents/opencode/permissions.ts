import { basename } from 'node:path';
import { readingCommands } from '../grants.js';
import { isObject } from '../json.js';

type Rules = Record<string, unknown>;
type Rule = [pattern: string, action: unknown];

/** Only OpenCode's own sessions, since the store may be a folder that holds other things. */
const SESSION_FILES = 'ses_*/*';

/** OpenCode's `permission` setting, with leave to read saved outputs. */
export function withGrants(permission: unknown, programs: string[], store: string): Rules {
  const tools = asRules(permission);
  const catchAll = (tool: string) => asRules(tools[tool])['*'] ?? tools['*'];
  const granted = { ...tools };

  // A rule for a tool that is denied outright would offer it to the model again.
  const isDisabled = (tool: string) =>
    catchAll(tool) === 'deny' && Object.keys(asRules(tools[tool])).every((pattern) => pattern === '*');
  if ((catchAll('bash') ?? 'allow') !== 'allow' && !isDisabled('bash')) {
    const commands = readingCommands(programs);
    granted.bash = afterCatchAll(tools.bash, [
      ...commands.map((command): Rule => [`${command} *`, 'allow']),
      // A pattern covers a command's redirections too, and those write.
      ...commands.map((command): Rule => [`${command} *>*`, catchAll('bash')]),
    ]);
  }
  granted.external_directory = afterCatchAll(tools.external_directory, [
    [`${store}/${SESSION_FILES}`, 'allow'],
  ]);
  // That would admit edits as well, which are matched by their relative path.
  if (!isDisabled('edit'))
    granted.edit = { ...asRules(tools.edit), [`*${basename(store)}/${SESSION_FILES}`]: 'deny' };
  return granted;
}

/** The last rule that matches wins, so each of the user's other rules keeps the last word. */
function afterCatchAll(setting: unknown, grants: Rule[]): Rules {
  const own = asRules(setting);
  const rules = Object.entries(own);
  const position = rules.findIndex(([pattern]) => pattern === '*') + 1;
  return Object.fromEntries(rules.toSpliced(position, 0, ...grants.filter(([pattern]) => !(pattern in own))));
}

function asRules(setting: unknown): Rules {
  if (typeof setting === 'string') return { '*': setting };
  return isObject(setting) ? setting : {};
}
