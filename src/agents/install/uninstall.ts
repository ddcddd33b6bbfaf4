import { rmdirSync, rmSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { type Install, integrationOf } from '../harnesses.js';
import { applyChanges, changeTo } from './changes.js';
import type { Integration } from './integration.js';
import { parseJson } from './json-text.js';
import { launcherFile, SIGNATURE } from './launcher.js';
import { editSettings, type InstallPlan, isRealChange, type SettingsEdit, survey } from './plan.js';
import { type Receipt, receiptPath } from './receipts.js';
import { locate, removeEntry } from './settings-entries.js';

/** `remaining` lists the harness's other installs. */
export async function uninstall(
  where: Install,
  dryRun = false,
): Promise<InstallPlan & { remaining: string[] }> {
  const { integration, receipt, otherReceipts } = await survey(where);
  const settings = editSettings(integration, (original) => removeEntries(original, integration, receipt));

  const others = await Promise.all(otherReceipts.map(integrationOf));
  const stillNeeded = others.flatMap(({ files }) => [launcherFile(), ...files]).map(({ path }) => path);
  const files = [...integration.files, ...(receipt ? [launcherFile()] : [])]
    .filter(({ path, outlivesInstall }) => !outlivesInstall && !stillNeeded.includes(path))
    .map(({ path, mode }) => changeTo(path, undefined, mode))
    .filter(({ before }) => before?.includes(SIGNATURE));

  const receiptChange = changeTo(receiptPath(where.harness, integration.target), undefined);
  const changes = [...settings.changes, ...files, receiptChange].filter(isRealChange);
  const remaining = otherReceipts
    .filter(({ harness }) => harness === where.harness)
    .map(({ target }) => target);
  if (!dryRun) {
    applyChanges(changes);
    if (integration.stateFolder && remaining.length === 0)
      rmSync(integration.stateFolder, { recursive: true, force: true });
    const deepestFirst = receipt?.createdFolders.toSorted((one, other) => other.length - one.length);
    for (const folder of deepestFirst ?? []) bestEffort(() => rmdirSync(folder));
  }
  return { integration, changes, entries: settings.entries, remaining };
}

function removeEntries(
  original: string | undefined,
  integration: Integration,
  receipt: Receipt | undefined,
): SettingsEdit {
  if (!original?.trim()) return { text: original, entries: [] };
  const tree = parseJson(original);
  const usual = integration.settings?.entries ?? [];
  // Without a receipt, as in a teammate's checkout, rules count as spill's only beside the entry that runs it.
  const own = receipt?.entries ?? (usual[0] && locate(tree, usual[0]) ? usual : []);
  const entries = [...own, ...(integration.leftovers ?? [])].filter((entry) => locate(tree, entry));
  const text = entries.reduceRight(
    (soFar, entry) => removeEntry(soFar, entry, receipt?.blanks ?? {}),
    original,
  );
  const isAsCreated = receipt?.emptyOriginal !== undefined && text.replace(/\s/g, '') === '{}';
  return { text: isAsCreated ? (receipt.emptyOriginal ?? undefined) : text, entries };
}
