import { rmdirSync, rmSync } from 'node:fs';
import { print, printJson, STDERR, STDOUT } from '../../cli/print.js';
import type { Exit } from '../../cli/signals.js';
import { bestEffort, SpillError } from '../../errors.js';
import { oneLine } from '../../text/format.js';
import { sessionNotesFolder } from '../gemini/session.js';
import { HARNESS_TITLES, HARNESSES, type Harness, isHarness } from '../harnesses.js';
import { applyChanges, type Change } from './changes.js';
import type { Plan } from './plan.js';
import { planInstall } from './plan-install.js';
import { planUninstall } from './plan-uninstall.js';
import { readReceipts, receiptsFolder } from './receipts.js';
import { AGENTS_SNIPPET } from './snippet.js';

export interface InstallFlags {
  project?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const DONE: Exit = { code: 0 };
const SUPPORTED = HARNESSES.join(', ');

/** `spill install <harness>` */
export function install(name: string | undefined, flags: InstallFlags): Exit {
  const harness = harnessNamed('install', name);
  if (!harness) return printSnippet(name, flags);
  if (process.platform === 'win32') {
    throw new SpillError(
      'INVALID_OPTION',
      'the integrations need a POSIX shell. Use WSL, or `spill install other` for a snippet.',
    );
  }
  const plan = planInstall(harness, flags.project ? process.cwd() : undefined);
  if (!flags.dryRun) applyChanges(plan.changes);
  const title = HARNESS_TITLES[harness];
  return report(harness, plan, flags, {
    sign: '+',
    done: `Installed for ${title}. ${plan.integration.nextStep} \`spill doctor\` tests it.`,
    unchanged: `Already installed for ${title}, in ${plan.integration.target}.`,
  });
}

/** `spill uninstall <harness>` */
export function uninstall(name: string | undefined, flags: InstallFlags): Exit {
  const harness = harnessNamed('uninstall', name);
  if (!harness) {
    throw new SpillError(
      'INVALID_OPTION',
      `spill installs nothing for "${oneLine(name ?? '', 40)}". Take its snippet out of AGENTS.md, or name one of ${SUPPORTED}.`,
    );
  }
  const plan = planUninstall(harness, flags.project ? process.cwd() : undefined);
  if (!flags.dryRun) applyChanges(plan.changes);
  const remaining = readReceipts().filter(
    (one) => one.harness === harness && one.target !== plan.integration.target,
  );
  if (!flags.dryRun) {
    if (harness === 'gemini' && remaining.length === 0)
      rmSync(sessionNotesFolder(), { recursive: true, force: true });
    const deepestFirst = plan.folders.toSorted((one, other) => other.length - one.length);
    for (const folder of deepestFirst) bestEffort(() => rmdirSync(folder));
  }
  const title = HARNESS_TITLES[harness];
  const kept = plan.integration.files
    .filter((file) => file.outlivesInstall)
    .map(({ path }) => ` Open sessions still call ${path}; it can be deleted once they have ended.`);
  const elsewhere =
    remaining.length > 0
      ? ` It is still installed in ${remaining.map(({ target }) => target).join(', ')}.`
      : '';
  return report(harness, plan, flags, {
    sign: '-',
    done: `Uninstalled for ${title}.${elsewhere || kept.join('')}`,
    unchanged: `Not installed for ${title} in ${plan.integration.target}.${elsewhere}`,
  });
}

/** Accepts a package's name too, such as `claude-code`. Undefined for any other agent. */
function harnessNamed(subcommand: string, name: string | undefined): Harness | undefined {
  if (!name) {
    throw new SpillError(
      'INVALID_OPTION',
      `name an agent: ${SUPPORTED}, or any other for a snippet. Try: spill ${subcommand} claude`,
    );
  }
  const short = name.toLowerCase().replace(/-(?:code|cli|ai)$/, '');
  return isHarness(short) ? short : undefined;
}

function printSnippet(name: string | undefined, { json }: InstallFlags): Exit {
  if (json) {
    printJson({ harness: name, snippet: AGENTS_SNIPPET });
    return DONE;
  }
  print(
    STDERR,
    `spill: only ${SUPPORTED} have an automatic integration. For any other agent, add this to AGENTS.md:\n\n`,
  );
  print(STDOUT, AGENTS_SNIPPET);
  return DONE;
}

function report(
  harness: Harness,
  { integration: { target }, changes, entries }: Plan,
  { json, dryRun = false }: InstallFlags,
  words: { sign: string; done: string; unchanged: string },
): Exit {
  const files = changes
    .filter(({ path }) => !path.startsWith(receiptsFolder()))
    .map((change) => ({ path: change.path, action: actionOf(change) }));
  const settings = entries.map(({ path, value }) => ({ key: path.join('.'), value }));
  if (json) {
    printJson({ harness, target, dryRun, files, settings });
    return DONE;
  }
  const lines = files.flatMap(({ path, action }) => [
    `${action} ${path}`,
    ...(path === target
      ? settings.map(({ key, value }) => `  ${words.sign} ${key}: ${JSON.stringify(value)}`)
      : []),
  ]);
  const outcome = dryRun ? 'This was a dry run, so nothing was changed.' : words.done;
  print(STDOUT, `${[...lines, files.length > 0 ? outcome : words.unchanged].join('\n')}\n`);
  return DONE;
}

function actionOf({ before, after }: Change): 'create' | 'remove' | 'update' {
  if (before === undefined) return 'create';
  return after === undefined ? 'remove' : 'update';
}
