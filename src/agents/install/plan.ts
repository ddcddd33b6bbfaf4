import { errorMessage } from '../../errors.js';
import { type Install, integrationOf } from '../harnesses.js';
import { type Change, readText, refusal } from './changes.js';
import type { Integration } from './integration.js';
import { parseJson } from './json-text.js';
import { type Receipt, readReceipts } from './receipts.js';
import type { Entry } from './settings-entries.js';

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
}

export async function survey(install: Install): Promise<Survey> {
  const integration = await integrationOf(install);
  const receipts = readReceipts();
  const receipt = receipts.find(
    (one) => one.harness === install.harness && one.target === integration.target,
  );
  return { integration, receipt, otherReceipts: receipts.filter((one) => one !== receipt) };
}

export const isRealChange = ({ before, after }: Change): boolean => before !== after;

export interface SettingsEdit {
  text: string | undefined;
  entries: Entry[];
}

/** Refuses a settings file that the harness could not read, or that has no place for an entry. */
export function editSettings(
  { target, settings }: Integration,
  edit: (original: string | undefined) => SettingsEdit,
): Pick<InstallPlan, 'changes' | 'entries'> {
  if (!settings) return { changes: [], entries: [] };
  const before = readText(target);
  try {
    if (before?.trim()) parseJson(before, settings.allowsComments);
    const { text, entries } = edit(before);
    return { changes: [{ path: target, before, after: text }], entries };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
    const cause = error instanceof SyntaxError ? `not valid JSON (${error.message})` : errorMessage(error);
    throw refusal(target, cause, 'Correct it and try again.');
  }
}
