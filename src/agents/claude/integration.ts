import { mkdirSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { resolveSettings } from '../../settings/settings.js';
import { DEFAULT_EXTENSION } from '../../store/layout.js';
import { withFile } from '../../store/private-files.js';
import { oneLine } from '../../text/format.js';
import type { Stage } from '../doctor/stage.js';
import { readingCommands } from '../grants.js';
import { readHarnessSetting } from '../harness-settings.js';
import { refusal } from '../install/changes.js';
import type { Integration } from '../install/integration.js';
import { agentPrograms } from '../install/launcher.js';
import type { Entry } from '../install/settings-entries.js';
import { claudeTmpFolder, localSettingsFile, settingsFiles, userSettingsFile } from './locations.js';
import { prefixFile, prefixPath } from './prefix.js';

const PREFIX_VARIABLE = 'CLAUDE_CODE_SHELL_PREFIX';

const prefixEntry = (value: string): Entry => ({ kind: 'property', path: ['env', PREFIX_VARIABLE], value });
const prefixIn = (file: string) => readHarnessSetting([file], 'env', PREFIX_VARIABLE);
const isSpills = (prefix: unknown): prefix is string =>
  typeof prefix === 'string' && prefix.endsWith(`/spill/${basename(prefixPath())}`);

export function describe(project: string | undefined): Integration {
  const target = project ? localSettingsFile(project) : userSettingsFile();
  const rules = [
    ...readingCommands(agentPrograms()).map((command) => `Bash(${command} *)`),
    // Outputs only, since the store may be a folder that holds other things.
    ...stores(target).map((store) => `Read(/${store}/*/*.${DEFAULT_EXTENSION})`),
  ];
  const present = prefixIn(target);
  return {
    target,
    settings: {
      allowsComments: false,
      entries: [
        prefixEntry(prefixPath()),
        ...rules.map((value) => ({ kind: 'item' as const, path: ['permissions', 'allow'], value })),
      ],
    },
    leftovers: isSpills(present) && present !== prefixPath() ? [prefixEntry(present)] : [],
    files: [prefixFile()],
    checkConflicts: () => checkPrefix(project ? settingsFiles(project) : [target]),
    nextStep: `It applies from the next start of Claude Code.${project ? ' Keep that file out of version control.' : ''}`,
    rehearse,
  };
}

function rehearse(stage: Stage): string {
  const tasks = join(stage.folder, `claude-${process.getuid?.()}`, 'project/doctor/tasks');
  mkdirSync(tasks, { recursive: true });
  const outputPath = join(tasks, 'sample.output');
  const env = { CLAUDE_CODE_TMPDIR: stage.folder, CLAUDE_CODE_SESSION_ID: 'doctor' };
  const script = "eval 'cat sample.txt; exit 3' && pwd -P >| cwd";
  withFile(openSync(outputPath, 'a'), (fd) =>
    stage.run(prefixPath(), [script], { env, stdio: ['ignore', fd, fd] }),
  );
  return readFileSync(outputPath, 'utf8');
}

/** The store outside the sandbox and the one inside it, each also without its links, as Claude Code checks both. */
function stores(target: string): string[] {
  const inSettings = readHarnessSetting([target], 'env', 'SPILL_DIR');
  const { root } = resolveSettings({
    env: { SPILL_DIR: typeof inSettings === 'string' ? inSettings : process.env.SPILL_DIR },
  });
  const inSandbox = join(claudeTmpFolder(), basename(resolveSettings({ env: {} }).root));
  return [...new Set([root, inSandbox].flatMap((store) => [store, withoutLinks(store)]))];
}

function withoutLinks(path: string): string {
  return bestEffort(() => realpathSync(path)) ?? join(withoutLinks(dirname(path)), basename(path));
}

/** There is only one prefix, and someone else's may be a guard or an audit log. */
function checkPrefix(files: string[]): void {
  if (prefixPath().includes(' -')) {
    throw refusal(
      prefixPath(),
      'Claude Code would split this path at " -"',
      'Set XDG_DATA_HOME to another folder.',
    );
  }
  const places: [string, unknown][] = [
    ...files.map((file): [string, unknown] => [file, prefixIn(file)]),
    ['the environment', process.env[PREFIX_VARIABLE] || undefined],
  ];
  const [place, prefix] = places.find(([, value]) => value !== undefined && !isSpills(value)) ?? [];
  if (place === undefined) return;
  throw refusal(
    place,
    `${PREFIX_VARIABLE} is already ${oneLine(JSON.stringify(prefix))}, and Claude Code has only one prefix`,
    'Remove that one, or use the snippet from `spill install other`.',
  );
}
