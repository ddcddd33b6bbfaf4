import { isDeepStrictEqual } from 'node:util';
import { errorMessage } from '../../errors.js';
import type { Harness } from '../harnesses.js';
import { type Change, changeTo, missingFolders, readText, refusal } from './changes.js';
import type { Integration, OwnFile } from './integration.js';
import { INTEGRATIONS } from './integrations.js';
import { parseJson } from './json-text.js';
import { launcherFile, SIGNATURE } from './launcher.js';
import { type Receipt, readReceipts, receiptPath } from './receipts.js';
import { addEntry, type Entry, locate, removeEntry } from './settings-entries.js';

export interface Plan {
  integration: Integration;
  /** Ordered so that a harness never finds a setting before the script that it names. */
  changes: Change[];
  /** The settings that are added or removed. */
  entries: Entry[];
  /** Removed if they end up empty. */
  folders: string[];
}

const EMPTY_SETTINGS = '{}\n';
const isReal = ({ before, after }: Change) => before !== after;

function survey(harness: Harness, project: string | undefined) {
  const integration = INTEGRATIONS[harness](project);
  const receipts = readReceipts();
  const receipt = receipts.find((one) => one.harness === harness && one.target === integration.target);
  return { integration, receipt, others: receipts.filter((one) => one !== receipt) };
}

export function planInstall(harness: Harness, project: string | undefined): Plan {
  const { integration, receipt: earlier, others } = survey(harness, project);
  const { target, settings, leftovers = [] } = integration;
  const files = [launcherFile(), ...integration.files].map(ownFileChange);
  const receipt: Receipt = {
    harness,
    project,
    target,
    entries: [],
    blanks: {},
    createdFolders: [],
    ...earlier,
  };
  const added: Entry[] = [];

  const edit = (original: string | undefined): string => {
    const wanted = settings?.entries ?? [];
    const isWanted = (entry: Entry) => wanted.some((one) => isDeepStrictEqual(one, entry));
    if (!original?.trim()) receipt.emptyOriginal = original ?? null;
    let text = original?.trim() ? original : EMPTY_SETTINGS;
    for (const stale of [...receipt.entries.filter((entry) => !isWanted(entry)), ...leftovers]) {
      text = removeEntry(text, stale, receipt.blanks);
    }
    integration.checkConflicts?.();
    added.push(...wanted.filter((entry) => !locate(parseJson(text), entry)));
    // A rule that the user already had is theirs, and is not entered.
    receipt.entries = wanted.filter(
      (entry) =>
        entry.kind !== 'item' || [...added, ...receipt.entries].some((one) => isDeepStrictEqual(one, entry)),
    );
    return added.reduce((soFar, entry) => addEntry(soFar, entry, receipt.blanks), text);
  };
  const settingsChanges = settingsChange(integration, edit);

  const path = receiptPath(harness, target);
  const needed = [path, ...files.map((file) => file.path), target];
  // Folders that installs share are entered in each receipt, for whichever is uninstalled last.
  const shared = others
    .flatMap((other) => other.createdFolders)
    .filter((folder) => needed.some((one) => one.startsWith(`${folder}/`)));
  receipt.createdFolders = [
    ...new Set([...receipt.createdFolders, ...needed.flatMap(missingFolders), ...shared]),
  ];
  const changes = [changeTo(path, `${JSON.stringify(receipt, null, 2)}\n`), ...files, ...settingsChanges];
  return { integration, changes: changes.filter(isReal), entries: added, folders: [] };
}

export function planUninstall(harness: Harness, project: string | undefined): Plan {
  const { integration, receipt, others } = survey(harness, project);
  const removed: Entry[] = [];

  const edit = (original: string | undefined): string | undefined => {
    if (!original?.trim()) return original;
    const tree = parseJson(original);
    const known = integration.settings?.entries ?? [];
    // Without a receipt, as in a teammate's checkout, rules count as spill's only beside the entry that runs it.
    const ours = receipt?.entries ?? (known[0] && locate(tree, known[0]) ? known : []);
    removed.push(...[...ours, ...(integration.leftovers ?? [])].filter((entry) => locate(tree, entry)));
    const text = removed.reduceRight(
      (soFar, entry) => removeEntry(soFar, entry, receipt?.blanks ?? {}),
      original,
    );
    const isAsCreated = receipt?.emptyOriginal !== undefined && text.replace(/\s/g, '') === '{}';
    return isAsCreated ? (receipt.emptyOriginal ?? undefined) : text;
  };

  const stillNeeded = others.flatMap((other) => [
    launcherFile(),
    ...INTEGRATIONS[other.harness](other.project).files,
  ]);
  const files = [...integration.files, ...(receipt ? [launcherFile()] : [])]
    .filter(
      ({ path, outlivesInstall }) => !outlivesInstall && !stillNeeded.some((needed) => needed.path === path),
    )
    .map(({ path, mode }) => changeTo(path, undefined, mode))
    .filter(({ before }) => before?.includes(SIGNATURE));
  const changes = [
    ...settingsChange(integration, edit),
    ...files,
    changeTo(receiptPath(harness, integration.target), undefined),
  ];
  return {
    integration,
    changes: changes.filter(isReal),
    entries: removed,
    folders: receipt?.createdFolders ?? [],
  };
}

function ownFileChange({ path, content, mode }: OwnFile): Change {
  const change = changeTo(path, content, mode);
  if (change.before === undefined || change.before.includes(SIGNATURE)) return change;
  throw refusal(path, 'this file was not written by spill', 'Move it away and try again.');
}

function settingsChange(
  { target, settings }: Integration,
  edit: (original: string | undefined) => string | undefined,
): Change[] {
  if (!settings) return [];
  const before = readText(target);
  try {
    if (before?.trim()) parseJson(before, settings.allowsComments);
    return [{ path: target, before, after: edit(before) }];
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
    const cause = error instanceof SyntaxError ? `not valid JSON (${error.message})` : errorMessage(error);
    throw refusal(target, cause, 'Correct it and try again.');
  }
}
