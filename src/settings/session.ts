import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isValidId, shortHash } from '../ids.js';

const SESSION_VARIABLES = [
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'GEMINI_SESSION_ID',
  'COPILOT_AGENT_SESSION_ID',
  'PI_SESSION_ID',
  'GITHUB_RUN_ID',
  'CI_JOB_ID',
];

/** The harness's or CI's id, else one session per project folder. */
export function defaultSession(env: NodeJS.ProcessEnv, cwd: string): string {
  const hostId = SESSION_VARIABLES.map((name) => env[name]).find(Boolean);
  if (hostId) return sessionFromHostId(hostId);
  // Windows spells one folder both `c:\shop` and `C:\Shop`.
  const project = process.platform === 'win32' ? projectFolder(cwd).toLowerCase() : projectFolder(cwd);
  const name = basename(project)
    .replace(/[^a-z0-9]/gi, '')
    .slice(0, 12);
  return `${name || 'root'}-${shortHash(project)}`;
}

/** A host's id is not the user's mistake, so an unusable one is hashed and not refused. */
export function sessionFromHostId(hostId: string): string {
  return isValidId(hostId) ? hostId : `session-${shortHash(hostId)}`;
}

function projectFolder(cwd: string): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return cwd;
}
