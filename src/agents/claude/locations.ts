import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { folderFrom } from '../locations.js';

export const userSettingsFile = (): string =>
  join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json');

/** Personal: the path of spill's script means nothing to a teammate. */
export const localSettingsFile = (project: string): string => join(project, '.claude/settings.local.json');

/** The one that wins comes first. */
export function settingsFiles(project: string): string[] {
  return [localSettingsFile(project), join(project, '.claude/settings.json'), userSettingsFile()];
}

/** Claude Code's own temporary folder, which is `TMPDIR` for a sandboxed command. */
export function claudeTmpFolder(env = process.env): string {
  const name = `claude-${process.getuid?.()}`;
  const base = env.CLAUDE_CODE_TMPDIR || (process.platform === 'darwin' ? '/tmp' : tmpdir());
  return base.endsWith(`/${name}`) ? base : join(base, name);
}
