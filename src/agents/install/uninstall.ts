import { rmdirSync, rmSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { type Install, integrationOf } from '../harnesses.js';
import { applyChanges, changeTo } from './changes.js';
import { launcherFile, SIGNATURE } from './launcher.js';
import { type InstallPlan, isRealChange, removeEntries, survey } from './plan.js';
import { receiptPath } from './receipts.js';

/** `remaining` lists the harness's other installs. */
export async function uninstall(
  where: Install,
  dryRun = false,
): Promise<InstallPlan & { remaining: string[] }> {
  const { integration, receipt, otherReceipts, retirement } = await survey(where);
  const settings = removeEntries(integration, receipt);

  const others = await Promise.all(otherReceipts.map(integrationOf));
  const stillNeeded = others.flatMap(({ files }) => [launcherFile(), ...files]).map(({ path }) => path);
  const files = [...integration.files, ...(receipt || retirement.changes.length > 0 ? [launcherFile()] : [])]
    .filter(({ path, outlivesInstall }) => !outlivesInstall && !stillNeeded.includes(path))
    .map(({ path, mode }) => changeTo(path, undefined, mode))
    .filter(({ before }) => before?.includes(SIGNATURE));

  const receiptChange = changeTo(receiptPath(where.harness, integration.target), undefined);
  const changes = [...settings.changes, ...retirement.changes, ...files, receiptChange].filter(isRealChange);
  const remaining = otherReceipts
    .filter(({ harness }) => harness === where.harness)
    .map(({ target }) => target);
  if (!dryRun) {
    applyChanges(changes);
    if (integration.stateFolder && remaining.length === 0)
      rmSync(integration.stateFolder, { recursive: true, force: true });
    const deepestFirst = [...(receipt?.createdFolders ?? []), ...retirement.createdFolders].sort(
      (one, other) => other.length - one.length,
    );
    for (const folder of deepestFirst) bestEffort(() => rmdirSync(folder));
  }
  return { integration, changes, entries: settings.entries, remaining };
}
