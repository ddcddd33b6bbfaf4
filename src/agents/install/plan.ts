import { bestEffort, errorMessage } from '../../errors.js';
import { type Install, integrationOf } from '../harnesses.js';
import { type Change, changeTo, readText, refusal } from './changes.js';
import type { Integration, SettingsFile } from './integration.js';
import { SIGNATURE } from './launcher.js';
import { type Receipt, readReceipts, receiptPath } from './receipts.js';
import type { Entry } from './settings-entries.js';
import { FORMATS, type SettingsFormat } from './settings-formats.js';

/** What an install or an uninstall does or, in a dry run, would do. */
export interface InstallPlan {
  integration: Integration;
  /** Ordered so that a harness never finds a setting without the script that it names. */
  changes: Change[];
  /** The settings that are added or removed. */
  entries: Entry[];
}

export interface Survey {
  integration: Integration;
  receipt: Receipt | undefined;
  otherReceipts: Receipt[];
  /** What takes away an older spill's install in another file, and the folders that were made for it. */
  retirement: { changes: Change[]; createdFolders: string[] };
}

export async function survey(install: Install): Promise<Survey> {
  const integration = await integrationOf(install);
  const { replaces } = integration;
  const receipts = readReceipts();
  const [receipt, older] = [integration, replaces].map((file) =>
    receipts.find((one) => one.harness === install.harness && one.target === file?.target),
  );
  const changes =
    replaces && (older || isTurnedOn(replaces))
      ? [
          ...removeEntries(replaces, older).changes,
          changeTo(receiptPath(install.harness, replaces.target), undefined),
        ]
      : [];
  return {
    integration,
    receipt,
    otherReceipts: receipts.filter((one) => one !== receipt && one !== older),
    retirement: { changes, createdFolders: older?.createdFolders ?? [] },
  };
}

export function isTurnedOn({ target, settings }: SettingsFile): boolean {
  const isOn = (text = '') =>
    settings?.entries[0] ? FORMATS[settings.format].has(text, settings.entries[0]) : text.includes(SIGNATURE);
  return bestEffort(() => isOn(readText(target))) === true;
}

export const isRealChange = ({ before, after }: Change): boolean => before !== after;

export interface SettingsEdit {
  text: string | undefined;
  entries: Entry[];
}

/** Refuses a settings file that the harness could not read, or that has no place for an entry. */
export function editSettings(
  { target, settings }: SettingsFile,
  edit: (original: string | undefined, format: SettingsFormat) => SettingsEdit,
): Pick<InstallPlan, 'changes' | 'entries'> {
  if (!settings) return { changes: [], entries: [] };
  const before = readText(target);
  const format = FORMATS[settings.format];
  try {
    if (before?.trim()) format.check(before);
    const { text, entries } = edit(before, format);
    return { changes: [{ path: target, before, after: text }], entries };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
    const cause =
      error instanceof SyntaxError ? `not valid ${format.name} (${error.message})` : errorMessage(error);
    throw refusal(target, cause, 'Correct it and try again.');
  }
}

export function removeEntries(
  file: SettingsFile,
  receipt: Receipt | undefined,
): Pick<InstallPlan, 'changes' | 'entries'> {
  return editSettings(file, (original, format) => {
    if (!original?.trim()) return { text: original, entries: [] };
    // Without a receipt, as in a teammate's checkout, rules count as spill's only beside the entry that runs it.
    const own = receipt?.entries ?? (isTurnedOn(file) ? (file.settings?.entries ?? []) : []);
    const entries = [
      ...new Map([...own, ...(file.leftovers ?? [])].map((entry) => [JSON.stringify(entry), entry])).values(),
    ].filter((entry) => format.has(original, entry));
    const text = entries.reduceRight(
      (soFar, entry) => format.remove(soFar, entry, receipt?.blanks ?? {}),
      original,
    );
    const isAsCreated =
      receipt?.emptyOriginal !== undefined && text.replace(/\s/g, '') === format.empty.trim();
    return { text: isAsCreated ? (receipt.emptyOriginal ?? undefined) : text, entries };
  });
}
