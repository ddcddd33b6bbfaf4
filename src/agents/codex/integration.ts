import { readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { oneLine, shellQuote } from '../../text/format.js';
import type { Stage } from '../doctor/stage.js';
import { refusal } from '../install/changes.js';
import type { Integration, SettingsFile } from '../install/integration.js';
import { hookCommand } from '../install/launcher.js';
import type { Entry } from '../install/settings-entries.js';
import { parseToml } from '../install/toml-entries.js';
import { textAt, textsAt, valueAt } from '../json.js';
import { folderFrom } from '../locations.js';
import { startUpFile, startUpVariables } from './start-up.js';

const POLICY = 'shell_environment_policy';

const folderOf = (project?: string) =>
  project ? join(project, '.codex') : folderFrom('CODEX_HOME', '.codex');
const configPath = (project?: string) => join(folderOf(project), 'config.toml');
const readConfig = (project?: string) =>
  bestEffort(() => parseToml(readFileSync(configPath(project), 'utf8')));
const variableEntry = ([name, value]: [string, string]): Entry => ({
  kind: 'property',
  path: [POLICY, 'set', name],
  value,
});

/** No allow rule: in Codex one would run the command outside the sandbox, and reading needs none. */
export function describe(project: string | undefined): Integration {
  const target = configPath(project);
  const wanted = Object.entries(startUpVariables());
  const others = wanted
    .map(([name]): [string, string] => [name, textAt(readConfig(project), POLICY, 'set', name) ?? ''])
    .filter(([, value], index) => value && value !== wanted[index]?.[1]);
  const isFromAnotherHome = ([, value]: [string, string]) => /\/spill\/codex(?:\/\.zshenv)?$/.test(value);
  return {
    target,
    settings: { format: 'toml', entries: wanted.map(variableEntry) },
    leftovers: others.filter(isFromAnotherHome).map(variableEntry),
    replaces: oldHook(project),
    files: [startUpFile()],
    checkConflicts() {
      const [name, value = ''] = others.find((other) => !isFromAnotherHome(other)) ?? [];
      const advice = `Take it out, and run \`${name}=${shellQuote(oneLine(value))} spill install codex\` to keep it for your commands.`;
      if (name) throw refusal(target, `${POLICY} already sets ${name}`, advice);
    },
    obstacle: () => obstacleTo(project),
    nextStep: `It applies from the next start of Codex${project ? ', if this folder is trusted. Keep that file out of version control' : ''}.`,
    rehearse: (stage) => rehearse(stage, project),
  };
}

/** spill 0.1 was a `PostToolUse` hook. */
function oldHook(project: string | undefined): SettingsFile {
  const value = { matcher: 'Bash', hooks: [{ command: hookCommand('codex') }] as [{ command: string }] };
  return {
    target: join(folderOf(project), 'hooks.json'),
    settings: { format: 'json', entries: [{ kind: 'hook', path: ['hooks', 'PostToolUse'], value }] },
  };
}

function obstacleTo(project: string | undefined): string | undefined {
  if (project && textAt(readConfig(), 'projects', project, 'trust_level') !== 'trusted')
    return `Codex ignores ${configPath(project)} until the folder is trusted. Start Codex there and trust it.`;
  const allowed =
    textsAt(readConfig(project ?? process.cwd()), POLICY, 'include_only') ??
    textsAt(readConfig(), POLICY, 'include_only') ??
    [];
  const admits = (name: string) => (glob: string) =>
    new RegExp(
      `^${glob
        .replace(/[^\w*?]/g, '\\$&')
        .replaceAll('*', '.*')
        .replaceAll('?', '.')}$`,
      'i',
    ).test(name);
  const dropped = Object.keys(startUpVariables()).filter(
    (name) => allowed.length > 0 && !allowed.some(admits(name)),
  );
  return dropped.length > 0
    ? `${POLICY}.include_only drops ${dropped.join(', ')}. Add them to it.`
    : undefined;
}

/** With the variables of the settings, in the shell that Codex takes: the account's. */
function rehearse(stage: Stage, project: string | undefined): string {
  const variables = [undefined, project ?? process.cwd()].map((place) =>
    valueAt(readConfig(place), POLICY, 'set'),
  );
  const env = Object.assign(
    { CODEX_TOOL_CALL_ID: 'exec-doctor', CODEX_THREAD_ID: stage.session },
    ...variables,
  );
  const shell = bestEffort(() => userInfo().shell) ?? '';
  return stage.run(/\/(?:bash|zsh)$/.test(shell) ? shell : 'bash', ['-c', 'cat sample.txt; exit 3'], { env });
}
