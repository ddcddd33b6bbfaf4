import { type Options, resolveSettings } from '../settings/settings.js';
import { clearSession, type Removal } from '../store/sweep.js';

export type ClearOptions = Pick<Options, 'dir' | 'env'>;

export interface ClearResult extends Removal {
  root: string;
  session: string;
}

/** Removes one session, all but its live runs. One that is absent is no error. */
export async function clear(session: string, options: ClearOptions = {}): Promise<ClearResult> {
  const settings = resolveSettings(options);
  return { root: settings.root, session, ...clearSession(settings, session) };
}
