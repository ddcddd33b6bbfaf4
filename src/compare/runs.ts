import { SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { earlierRuns, savedOutputOf, whyMissing } from '../store/earlier-runs.js';
import { storeCommand } from '../store/hints.js';
import type { OutputLocation } from '../store/location.js';
import type { StoredOutput } from '../store/stored-output.js';
import { formatAge } from '../text/format.js';

/** The run before `newer` of the same command in the same folder. An older one must not answer for it. */
export function previousRun({ location, record, saved }: StoredOutput, settings: Settings): OutputLocation {
  const way = `To compare with another run, name both: \`${saved.program} diff ${saved.ref} OLDER\`. \`${storeCommand(settings, 'list')}\` shows them.`;
  const [previous] = earlierRuns(location, record);
  if (!previous) {
    const reason =
      record.command === undefined
        ? 'did not come from a command, so it has no previous run'
        : 'is the first run of its command on record in this folder and session; output that fitted was not saved';
    throw new SpillError('UNKNOWN_REF', `${saved.call} ${reason}. ${way}`);
  }
  const found = savedOutputOf(previous, location.folder);
  if (found) return found;
  const status = previous.exitCode === null ? '' : `exit ${previous.exitCode}, `;
  throw new SpillError(
    previous.unsaved ? 'NOT_SAVED' : 'UNKNOWN_REF',
    `the output of the previous run (${status}${formatAge(previous.atMs)} ago) ${whyMissing(previous)}. ${way}`,
  );
}
