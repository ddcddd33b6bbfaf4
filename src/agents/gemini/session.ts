// Gemini CLI tells its hooks the session's id, but not its commands. So the hook leaves the id for them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { defaultSession } from '../../settings/session.js';
import { dataPath } from '../locations.js';

export const sessionNotesFolder = (): string => dataPath('gemini-sessions');

const notePath = (cwd: string) => `${sessionNotesFolder()}/${defaultSession({}, cwd)}`;
const readNote = (cwd: string) => bestEffort(() => readFileSync(notePath(cwd), 'utf8'));

export function noteSession(cwd: string, sessionId: string): void {
  if (readNote(cwd) === sessionId || !existsSync(dataPath())) return;
  bestEffort(() => {
    mkdirSync(sessionNotesFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(notePath(cwd), sessionId, { mode: 0o600 });
  });
}

export function joinSession(): void {
  const sessionId = bestEffort(() => readNote(process.cwd()));
  if (sessionId) process.env.GEMINI_SESSION_ID ??= sessionId;
}
