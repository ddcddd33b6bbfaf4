import { existsSync, readFileSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { readSwitch } from '../../settings/settings.js';
import { shellQuote } from '../../text/format.js';
import { HARNESSES, type Harness } from '../harnesses.js';
import type { Integration } from '../install/integration.js';
import { INTEGRATIONS } from '../install/integrations.js';
import { parseJson } from '../install/json-text.js';
import { launcherFile, SIGNATURE } from '../install/launcher.js';
import { readReceipts } from '../install/receipts.js';
import { locate } from '../install/settings-entries.js';
import { REHEARSALS, SAMPLE_ERROR } from './rehearsals.js';
import { withScratchFolder } from './scratch.js';

export interface Install {
  harness: Harness;
  project?: string;
}

/** Those with a receipt, and any that came with this user's or this project's settings. */
export function findInstalls(): Install[] {
  const integrationOf = ({ harness, project }: Install) => bestEffort(() => INTEGRATIONS[harness](project));
  const inSettings = HARNESSES.flatMap((harness) => [
    { harness },
    { harness, project: process.cwd() },
  ]).filter((install) => isTurnedOn(integrationOf(install)) || integrationOf(install)?.leftovers?.length);
  const byTarget = [...inSettings, ...readReceipts()].map(
    (install) => [integrationOf(install)?.target, install] as const,
  );
  return [...new Map(byTarget).values()];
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
  const integration = INTEGRATIONS[harness](project);
  const { target } = integration;
  const repair = `Run \`spill install ${harness}${project ? ` --project\` in ${shellQuote(project)}` : '`'}.`;
  if (!isTurnedOn(integration))
    throw new Error(`${target} is damaged, or no longer runs this spill. ${repair}`);
  const missing = [launcherFile(), ...integration.files].find(({ path }) => !existsSync(path));
  if (missing) throw new Error(`${missing.path} is missing. ${repair}`);
  const setting = integration.switchedOffBy?.();
  if (setting) throw new Error(`${setting} in the settings turns the hook off. Take that out.`);
  if (readSwitch('disable')) throw new Error('SPILL_DISABLE is set, so it does nothing. Unset it.');

  const shown = await withScratchFolder((folder) => REHEARSALS[harness](folder, target));
  if (!/\[spill: exit 3\b/.test(shown) || !shown.includes(SAMPLE_ERROR)) {
    throw new Error(`${target}: a long failure was not excerpted; spill or Node may have moved. ${repair}`);
  }
  const caveat = harness === 'codex' ? '; Codex runs it only once trusted in /hooks' : '';
  return `${target} excerpts a long failure${caveat}`;
}
