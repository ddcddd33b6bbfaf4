import { join } from 'node:path';
import { folderFrom } from '../locations.js';

export const EXTENSION_NAME = 'spill.js';

/** A project's, or with none the user's. */
export function piFolder(project: string | undefined): string {
  return project ? join(project, '.pi') : folderFrom('PI_CODING_AGENT_DIR', '.pi/agent');
}
