import { existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DEFAULT_EXTENSION } from '../../store/layout.js';
import { withFile } from '../../store/private-files.js';
import { oneLine, shellQuote } from '../../text/format.js';
import type { Stage } from '../doctor/stage.js';
import { readingCommands } from '../grants.js';
import { readHarnessSetting } from '../harness-settings.js';
import { findOnPath } from '../hook/program.js';
import { refusal } from '../install/changes.js';
import type { Integration } from '../install/integration.js';
import { agentPrograms } from '../install/launcher.js';
import type { Entry } from '../install/settings-entries.js';
import { textAt } from '../json.js';
import { claudeTmpFolder, localSettingsFile, settingsFiles, userSettingsFile } from './locations.js';
import { hiddenPath, pathsToRun, stores } from './sandbox.js';
import { shellBehind, standInFile, standInPath } from './shell.js';

const SHELL_VARIABLE = 'CLAUDE_CODE_SHELL';
const PREFIX_VARIABLE = 'CLAUDE_CODE_SHELL_PREFIX';

const variableIn = (files: string[], name: string) => textAt([readHarnessSetting(files, 'env', name)], 0);
const variableEntry = (name: string, value: string): Entry => ({
  kind: 'property',
  path: ['env', name],
  value,
});
const items = (path: string[], values: string[]) =>
  values.map((value): Entry => ({ kind: 'item', path, value }));
/** spill 0.1 was a shell prefix. */
const isOldPrefix = (prefix = '') => prefix.endsWith('/spill/claude-prefix');

export function describe(project: string | undefined): Integration {
  const target = project ? localSettingsFile(project) : userSettingsFile();
  const files = project ? settingsFiles(project) : [target];
  const [presentShell = '', presentPrefix = ''] = [SHELL_VARIABLE, PREFIX_VARIABLE].map((name) =>
    variableIn([target], name),
  );
  const shell = realShell(variableIn(files, SHELL_VARIABLE));
  const rules = [
    ...readingCommands(agentPrograms()).map((command) => `Bash(${command} *)`),
    // Outputs only, since the store may be a folder that holds other things.
    ...stores(variableIn([target], 'SPILL_DIR') ?? process.env.SPILL_DIR).map(
      (store) => `Read(/${store}/*/*.${DEFAULT_EXTENSION})`,
    ),
  ];
  const inEffect = settingsFiles(project ?? process.cwd());
  return {
    target,
    settings: {
      format: 'json',
      entries: [
        variableEntry(SHELL_VARIABLE, standInPath(shell)),
        ...items(['permissions', 'allow'], rules),
        ...items(['sandbox', 'filesystem', 'allowRead'], pathsToRun()),
      ],
    },
    leftovers: [
      ...(isOldPrefix(presentPrefix) ? [variableEntry(PREFIX_VARIABLE, presentPrefix)] : []),
      ...(shellBehind(presentShell) && presentShell !== standInPath(shell)
        ? [variableEntry(SHELL_VARIABLE, presentShell)]
        : []),
    ],
    files: [standInFile(shell, ['/bin/bash'].find(existsSync) ?? findOnPath('bash') ?? '/bin/bash')],
    checkConflicts: () => checkConflicts(target, files, presentShell, shell),
    obstacle: () => obstacleIn(inEffect),
    nextStep: `It applies from the next start of Claude Code, with ${shell} as the shell.${project ? ' Keep that file out of version control.' : ''}`,
    rehearse: (stage) => rehearse(stage, standInPath(shell), inEffect),
  };
}

/** The one that Claude Code would take, or that an install has taken already. */
function realShell(configured = ''): string {
  const { [SHELL_VARIABLE]: chosen = '', SHELL } = process.env;
  const candidates = [
    shellBehind(chosen) ? '' : chosen,
    shellBehind(configured) ?? configured,
    SHELL,
    findOnPath('zsh'),
    findOnPath('bash'),
  ];
  return (
    candidates.find(
      (path = '') => path.startsWith('/') && /bash|zsh/.test(basename(path)) && existsSync(path),
    ) ?? '/bin/bash'
  );
}

function checkConflicts(target: string, files: string[], presentShell: string, shell: string): void {
  if (standInPath().includes(shell.includes('zsh') ? 'bash' : 'zsh'))
    throw refusal(
      standInPath(),
      'Claude Code would take this path for another kind of shell',
      'Set XDG_DATA_HOME to another folder.',
    );
  if (presentShell && !shellBehind(presentShell)) {
    const advice = `Take it out, and run \`${SHELL_VARIABLE}=${shellQuote(oneLine(presentShell))} spill install claude\` to keep that shell.`;
    throw refusal(target, `${SHELL_VARIABLE} is already set`, advice);
  }
  // Someone else's prefix may be a guard or an audit log, and it hides the command from spill.
  const places = [
    ...files.map((file) => [file, variableIn([file], PREFIX_VARIABLE)]),
    ['the environment', process.env[PREFIX_VARIABLE]],
  ];
  const [place, prefix] = places.find(([, value]) => value && !isOldPrefix(value)) ?? [];
  if (!place) return;
  const cause = `${PREFIX_VARIABLE} is already ${oneLine(JSON.stringify(prefix))}, and spill cannot work behind a prefix`;
  throw refusal(place, cause, 'Remove that one, or use the snippet from `spill install other`.');
}

function obstacleIn(files: string[]): string | undefined {
  const prefix = variableIn(files, PREFIX_VARIABLE) ?? process.env[PREFIX_VARIABLE];
  if (prefix && isOldPrefix(prefix) && !existsSync(prefix))
    return `${prefix} is missing, so every command fails and your own hooks do not run. Run \`spill install claude\`, with --project for a project's settings.`;
  if (prefix && !isOldPrefix(prefix)) return `${PREFIX_VARIABLE} hides commands from spill. Take that out.`;
  if (!shellBehind(variableIn(files, SHELL_VARIABLE) ?? standInPath('sh')))
    return `this project's settings have a ${SHELL_VARIABLE} of their own. Run \`spill install claude --project\`.`;
  const hidden = hiddenPath(files);
  return (
    hidden &&
    `the sandbox's denyRead hides ${hidden}. Run \`spill install claude\`, which adds it to allowRead.`
  );
}

/** With the variables of the settings, and an output file where Claude Code would put it. */
function rehearse(stage: Stage, standIn: string, files: string[]): string {
  const variables = files.toReversed().map((file) => readHarnessSetting([file], 'env'));
  const env = Object.assign({ CLAUDE_CODE_SESSION_ID: stage.session }, ...variables);
  const project = stage.discardLater(join(claudeTmpFolder({ ...process.env, ...env }), stage.session));
  const outputPath = join(project, stage.session, 'tasks/sample.output');
  mkdirSync(join(outputPath, '..'), { recursive: true, mode: 0o700 });
  const script = "true && eval 'cat sample.txt; exit 3' && pwd -P >| /dev/null";
  withFile(openSync(outputPath, 'a'), (fd) =>
    stage.run(standIn, ['-c', script], { env, stdio: ['ignore', fd, fd] }),
  );
  return readFileSync(outputPath, 'utf8');
}
