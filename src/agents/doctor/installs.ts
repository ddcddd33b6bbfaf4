import { existsSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { shellQuote } from '../../text/format.js';
import { HARNESSES, type Install, integrationOf } from '../harnesses.js';
import { readText } from '../install/changes.js';
import type { Integration } from '../install/integration.js';
import { launcherPath } from '../install/launcher.js';
import { isTurnedOn } from '../install/plan.js';
import { readReceipts } from '../install/receipts.js';
import { FORMATS } from '../install/settings-formats.js';
import { SAMPLE_ERROR, Stage } from './stage.js';

const isOlder = ({ leftovers = [], replaces }: Integration) =>
  leftovers.length > 0 || (replaces !== undefined && isTurnedOn(replaces));

/** Those with a receipt, and any that came with this user's or this project's settings. */
export async function findInstalls(): Promise<Install[]> {
  const receipts: Install[] = readReceipts();
  const possible = HARNESSES.flatMap((harness): Install[] => [
    { harness },
    { harness, project: process.cwd() },
  ]);
  const byTarget = new Map<string | undefined, Install>();
  for (const install of [...possible, ...receipts]) {
    const integration = await integrationOf(install).catch(() => undefined);
    const isThere =
      receipts.includes(install) || (integration && (isTurnedOn(integration) || isOlder(integration)));
    // In the home folder, a project's settings are the user's.
    if (isThere && !byTarget.has(integration?.target)) byTarget.set(integration?.target, install);
  }
  // A project that has been deleted took its install with it.
  return [...byTarget.values()].filter(({ project }) => !project || existsSync(project));
}

/** Says only what it saw: the harness itself is not started. */
export async function checkInstall({ harness, project }: Install): Promise<string> {
  const integration = await integrationOf({ harness, project });
  const { target } = integration;
  const repair = `Run \`spill install ${harness}${project ? ` --project\` in ${shellQuote(project)}` : '`'}.`;
  const obstacle = integration.obstacle?.();
  if (obstacle) throw new Error(obstacle);
  const fault = faultOf(integration);
  if (fault) throw new Error(`${fault}. ${repair}`);

  const shown = await Stage.use(integration.rehearse);
  const isExcerpted = shown.includes(SAMPLE_ERROR) && !integration.mayBeEdited?.();
  if (!/\[spill: exit 3\b/.test(shown))
    throw new Error(
      `${target}: a long failure was not excerpted; spill or Node may have moved, or the store is unusable. ${repair}`,
    );
  return isExcerpted
    ? `${target}: in a rehearsal, a long failure was excerpted`
    : `${target}: in a rehearsal, a long failure was saved; while another plugin edits results first, the model gets only a pointer to it`;
}

function faultOf(integration: Integration): string | undefined {
  const { target, settings, files } = integration;
  if (isOlder(integration))
    return `${integration.replaces?.target ?? target} is from an older spill or another machine`;
  if (!isTurnedOn(integration)) return `${target} is damaged, or no longer runs this spill`;
  const missing = [launcherPath(), ...files.map(({ path }) => path)].find((path) => !existsSync(path));
  if (missing) return `${missing} is missing`;
  const outdated = files.find(({ path, content }) => bestEffort(() => readText(path)) !== content);
  if (outdated) return `${outdated.path} is out of date`;
  // Only the variables: a grant that the user has taken out merely costs a prompt.
  const lost = settings?.entries.find(
    (entry) => entry.kind === 'property' && !FORMATS[settings.format].has(readText(target) ?? '', entry),
  );
  return lost && `${target} lacks ${JSON.stringify(lost.value)} in ${lost.path.join('.')}`;
}
