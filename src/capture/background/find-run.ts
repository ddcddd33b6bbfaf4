// Runs that go on while other commands come and go. Each has an *owner*, the spill process that saves its output.

import { SpillError } from '../../errors.js';
import type { Settings } from '../../settings/settings.js';
import { savedOutputOf } from '../../store/earlier-runs.js';
import { storeCommand } from '../../store/hints.js';
import { readJournal } from '../../store/journal.js';
import { idOf } from '../../store/layout.js';
import type { OutputLocation } from '../../store/location.js';
import { isOwnerHere, type Owner } from '../../store/owner.js';
import { resolveRef } from '../../store/refs.js';
import { openSession } from '../../store/session-folder.js';
import { type OutputRecord, readSidecar } from '../../store/sidecar.js';
import { listProcesses, withDescendants } from '../process-tree.js';

/** Of a session's saved runs. Each costs the reading of its record. */
const MAX_RUNS_SEARCHED = 200;

/**
 * The run that `wait`, `stop` or `--follow` means. With no ref it is the session's background run that started
 * last, so that a `curl` between starting a server and stopping it does not take its place.
 */
export function resolveRun(ref: string | undefined, settings: Settings): OutputLocation {
  const location = (ref === undefined && backgroundRuns(settings)[0]?.location) || resolveRef(ref, settings);
  const record = readSidecar(location.folder.pathOf(location.file));
  if (record?.state !== 'running' || !enclosesUs(record.owner)) return location;
  throw new SpillError(
    'UNKNOWN_REF',
    `${idOf(location.file)} is the run that this command is a part of. \`${storeCommand(settings, 'list')}\` shows the others.`,
  );
}

/** The session's runs that were detached or are still running, the latest to start first. */
export function backgroundRuns(settings: Settings): { location: OutputLocation; record: OutputRecord }[] {
  const folder = openSession(settings, settings.session);
  if (!folder) return [];
  return [...readJournal(folder.path)]
    .filter(({ unsaved }) => !unsaved)
    .slice(0, MAX_RUNS_SEARCHED)
    .flatMap((entry) => {
      const location = savedOutputOf(entry, folder);
      const record = location && readSidecar(folder.pathOf(location.file));
      if (!location || !record) return [];
      const isBackground =
        record.state === 'running' ? !enclosesUs(record.owner) : record.owner?.role === 'detached';
      return isBackground ? { location, record } : [];
    })
    .sort((a, b) => b.record.startedAtMs - a.record.startedAtMs);
}

/** An agent's hook wraps `spill wait && curl …` in a run of its own, which would wait for itself. */
function enclosesUs(owner: Owner | undefined): boolean {
  if (!owner?.role || !isOwnerHere(owner, Date.now())) return false;
  return withDescendants([owner.pid], listProcesses()).has(process.pid);
}
