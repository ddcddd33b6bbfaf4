import { errorMessage } from '../../errors.js';
import { oneLine } from '../../text/format.js';
import { checkSearch, checkStore } from './basics.js';
import { checkInstall, findInstalls } from './installs.js';

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

/** Tries the store, the search and each installed integration. */
export async function runChecks(dir: string | undefined): Promise<Check[]> {
  const checks = [await attempt('store', () => checkStore(dir)), await attempt('ripgrep', checkSearch)];
  for (const install of await findInstalls())
    checks.push(await attempt(install.harness, () => checkInstall(install)));
  return checks;
}

/** A check describes what it found, or throws the cause and a way forward. */
async function attempt(name: string, check: () => Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: await check() };
  } catch (error) {
    return { name, ok: false, detail: oneLine(errorMessage(error), 600) };
  }
}
