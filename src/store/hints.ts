import { defaultSession } from '../settings/session.js';
import type { Settings } from '../settings/settings.js';
import { shellQuote } from '../text/format.js';
import { idOf } from './layout.js';

export const LATEST = 'latest';

/** Whether a later command, given no options, would be in this session. */
export function isAmbientSession(session: string, { env, cwd }: Settings): boolean {
  return session === (env.SPILL_SESSION || defaultSession(env, cwd));
}

/** A spill command for a message, which looks in the same store when it is run as printed. */
export function storeCommand({ program, root, rootIsAmbient }: Settings, ...words: string[]): string {
  return [program, ...[...words, ...(rootIsAmbient ? [] : ['--dir', root])].map(shellQuote)].join(' ');
}

/** The ref of an output in the store, for a reader in its session or in another. */
export function refInStore(session: string, file: string, isSameSession: boolean): string {
  const id = idOf(file);
  return isSameSession && id !== LATEST && !id.startsWith('-') ? id : `${session}/${id}`;
}
