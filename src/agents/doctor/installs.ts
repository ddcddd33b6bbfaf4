import { existsSync, readFileSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { readSwitch } from '../../settings/settings.js';
import { shellQuote } from '../../text/format.js';
import { HARNESSES, type Install, integrationOf } from '../harnesses.js';
import type { Integration } from '../install/integration.js';
import { parseJson } from '../install/json-text.js';
import { launcherFile, SIGNATURE } from '../install/launcher.js';
import { readReceipts } from '../install/receipts.js';
import { locate } from '../install/settings-entries.js';
import { SAMPLE_ERROR, Stage } from './stage.js';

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
    if (receipts.includes(install) || isTurnedOn(integration) || integration?.leftovers?.length)
      byTarget.set(integration?.target, install);
  }
  // A project that has been deleted took its install with it.
  return [...byTarget.values()].filter(({ project }) => !project || existsSync(project));
}

function isTurnedOn(integration: Integration | undefined): boolean {
  if (!integration) return false;
  const { target, settings } = integration;
  const isOn = (text: string) =>
    settings?.entries[0]
      ? locate(parseJson(text, settings.allowsComments), settings.entries[0])
      : text.includes(SIGNATURE);
  return Boolean(bestEffort(() => isOn(readFileSync(target, 'utf8'))));
}

export async function checkInstall({ harness, project }: Install): Promise<string> {
  const integration = await integrationOf({ harness, project });
  const { target } = integration;
  const repair = `Run \`spill install ${harness}${project ? ` --project\` in ${shellQuote(project)}` : '`'}.`;
  if (!isTurnedOn(integration))
    throw new Error(`${target} is damaged, or no longer runs this spill. ${repair}`);
  const missing = [launcherFile(), ...integration.files].find(({ path }) => !existsSync(path));
  if (missing) throw new Error(`${missing.path} is missing. ${repair}`);
  const setting = integration.switchedOffBy?.();
  if (setting) throw new Error(`${setting} in the settings turns the hook off. Take that out.`);
  if (readSwitch('disable')) throw new Error('SPILL_DISABLE is set, so it does nothing. Unset it.');

  const shown = await Stage.use(integration.rehearse);
  if (!/\[spill: exit 3\b/.test(shown) || !shown.includes(SAMPLE_ERROR)) {
    throw new Error(`${target}: a long failure was not excerpted; spill or Node may have moved. ${repair}`);
  }
  return `${target} excerpts a long failure${integration.caveat ? `; ${integration.caveat}` : ''}`;
}
