import { join } from 'node:path';
import { folderFrom } from '../locations.js';

export const userPath = (name: string): string => join(folderFrom('GEMINI_CLI_HOME', ''), '.gemini', name);

export const projectSettingsFile = (project: string): string => join(project, '.gemini/settings.json');

/** The one that wins comes first. */
export const settingsFiles = (project: string): string[] => [
  projectSettingsFile(project),
  userPath('settings.json'),
];
