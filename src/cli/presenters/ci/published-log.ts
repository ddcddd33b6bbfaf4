import { existsSync } from 'node:fs';
import type { Settings } from '../../../settings/settings.js';
import { writeMaskedCopy } from '../../../store/masked-copy.js';

/** The runner's, npm's and the system's own variables. Those that are secret say so in their names, and are masked anyway. */
const ROUTINE_NAME =
  /^(?:GITHUB_|RUNNER_|ACTIONS_|CI_|GITLAB_|FF_|SPILL_|npm_|LC_|XDG_|(?:\w*PATH|LANG|TERM|HOSTNAME|ImageOS|ImageVersion)$)/;
const VERSION = /^v?\d+\.\d+\.\d+$/;
const TOP_FOLDER = /^(?:\/[^/]+|[A-Z]:\\)/;

/** Paths and versions fill logs, and are no secrets. Base64 may start with a slash too, but names no folder. */
function isRoutine(value: string): boolean {
  const [folder] = TOP_FOLDER.exec(value) ?? [];
  return folder ? existsSync(folder) : VERSION.test(value);
}

/**
 * A copy of a saved output that a job may upload. A runner masks secrets in its log but not in artifacts, and does not
 * tell which variables they are, so every value that the job itself has set is masked.
 */
export function publishLog(path: string, settings: Settings, target?: string): string {
  const secrets = Object.entries(settings.env).flatMap(([name, value = '']) =>
    ROUTINE_NAME.test(name) || isRoutine(value) ? [] : { name: `$${name.replace(/\W/g, '_')}`, value },
  );
  return writeMaskedCopy(path, settings, { target, secrets });
}
