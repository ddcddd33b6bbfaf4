import type { Harness } from '../harnesses.js';
import { changeTo } from './changes.js';
import type { Integration } from './integration.js';
import { INTEGRATIONS } from './integrations.js';
import { parseJson } from './json-text.js';
import { launcherFile, SIGNATURE } from './launcher.js';
import { editSettings, isRealChange, type Plan, type SettingsEdit, survey } from './plan.js';
import { type Receipt, receiptPath } from './receipts.js';
import { locate, removeEntry } from './settings-entries.js';

export function planUninstall(harness: Harness, project: string | undefined): Plan {
  const { integration, receipt, otherReceipts } = survey(harness, project);
  const settings = editSettings(integration, (original) => removeEntries(original, integration, receipt));

  const stillNeeded = otherReceipts
    .flatMap((other) => [launcherFile(), ...INTEGRATIONS[other.harness](other.project).files])
    .map(({ path }) => path);
  const files = [...integration.files, ...(receipt ? [launcherFile()] : [])]
    .filter(({ path, outlivesInstall }) => !outlivesInstall && !stillNeeded.includes(path))
    .map(({ path, mode }) => changeTo(path, undefined, mode))
    .filter(({ before }) => before?.includes(SIGNATURE));

  const changes = [
    ...settings.changes,
    ...files,
    changeTo(receiptPath(harness, integration.target), undefined),
  ];
  const folders = receipt?.createdFolders ?? [];
  return { integration, changes: changes.filter(isRealChange), entries: settings.entries, folders };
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
