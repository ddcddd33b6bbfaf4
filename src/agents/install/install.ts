import { isDeepStrictEqual } from 'node:util';
import type { Install } from '../harnesses.js';
import { applyChanges, type Change, changeTo, missingFolders, refusal } from './changes.js';
import type { Integration, OwnFile } from './integration.js';
import { launcherFile, SIGNATURE } from './launcher.js';
import { editSettings, type InstallPlan, isRealChange, type SettingsEdit, survey } from './plan.js';
import { type Receipt, receiptPath } from './receipts.js';
import type { Entry } from './settings-entries.js';
import type { SettingsFormat } from './settings-formats.js';

const has = (entries: Entry[], entry: Entry) => entries.some((one) => isDeepStrictEqual(one, entry));

export async function install(where: Install, dryRun = false): Promise<InstallPlan> {
  const { integration, receipt: earlier, otherReceipts, retirement } = await survey(where);
  const { target } = integration;
  const receipt: Receipt = earlier ?? { ...where, target, entries: [], blanks: {}, createdFolders: [] };
  const files = [launcherFile(), ...integration.files].map(ownFileChange);
  const settings = editSettings(integration, (original, format) =>
    addEntries(original, format, integration, receipt),
  );

  const path = receiptPath(where.harness, target);
  const written = [path, target, ...files.map((file) => file.path)];
  // Folders that installs share are entered in each receipt, for whichever is uninstalled last.
  const shared = otherReceipts
    .flatMap((other) => other.createdFolders)
    .filter((folder) => written.some((file) => file.startsWith(`${folder}/`)));
  receipt.createdFolders = [
    ...new Set([
      ...receipt.createdFolders,
      ...written.flatMap(missingFolders),
      ...shared,
      ...retirement.createdFolders,
    ]),
  ];

  const changes = [
    changeTo(path, `${JSON.stringify(receipt, null, 2)}\n`),
    ...files,
    ...settings.changes,
    ...retirement.changes,
  ].filter(isRealChange);
  if (!dryRun) applyChanges(changes);
  return { integration, changes, entries: settings.entries };
}

/** Brings the settings up to date, and enters in the receipt what is spill's. */
function addEntries(
  original: string | undefined,
  format: SettingsFormat,
  integration: Integration,
  receipt: Receipt,
): SettingsEdit {
  integration.checkConflicts?.();
  const wanted = integration.settings?.entries ?? [];
  const stale = [...receipt.entries.filter((entry) => !has(wanted, entry)), ...(integration.leftovers ?? [])];
  if (!original?.trim()) receipt.emptyOriginal = original ?? null;
  const start = original?.trim() ? original : format.empty;
  const cleared = stale.reduce((text, entry) => format.remove(text, entry, receipt.blanks), start);
  const missing = wanted.filter((entry) => !format.has(cleared, entry));
  // A rule that the user already had stays theirs.
  receipt.entries = wanted.filter(
    (entry) => entry.kind !== 'item' || has([...missing, ...receipt.entries], entry),
  );
  return {
    text: missing.reduce((text, entry) => format.add(text, entry, receipt.blanks), cleared),
    entries: missing,
  };
}

function ownFileChange({ path, content, mode }: OwnFile): Change {
  const change = changeTo(path, content, mode);
  if (change.before === undefined || change.before.includes(SIGNATURE)) return change;
  throw refusal(path, 'this file was not written by spill', 'Move it away and try again.');
}
