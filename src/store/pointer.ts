import type { Pointer } from '../excerpt/header.js';
import type { Settings } from '../settings/settings.js';
import { shellQuote } from '../view/format.js';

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
