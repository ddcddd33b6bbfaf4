import type { Settings } from '../settings/settings.js';
import { shellQuote } from '../text/format.js';

/** Where a saved output is, and how a shell line names it. */
export interface Pointer {
  path: string;
  /** Already quoted for a shell. Empty if `spill read` cannot open the output. */
  ref: string;
  /** The shell words that start spill for this reader. */
  program: string;
}

/** The shortest ref that a later `spill read`, given no options, is sure to resolve. */
export function pointerTo(
  output: { path: string; session: string; call: string },
  settings: Settings,
): Pointer {
  const { path, session, call } = output;
  // An id that the user chose may be in use in other sessions too.
  const inStore = settings.call === undefined ? call : `${session}/${call}`;
  return { path, ref: shellQuote(settings.rootIsAmbient ? inStore : path), program: settings.program };
}
