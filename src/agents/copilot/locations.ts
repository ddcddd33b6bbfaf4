import { join } from 'node:path';
import { folderFrom } from '../locations.js';

export const HOOK_FILE_NAME = 'spill.json';

/** A project's, or with none the user's. */
export function hooksFolder(project: string | undefined): string {
  return join(project ? join(project, '.github') : folderFrom('COPILOT_HOME', '.copilot'), 'hooks');
}
