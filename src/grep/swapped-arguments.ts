import { bestEffort, SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { findRef, isLatest } from '../store/refs.js';
import { oneLine, shellQuote } from '../text/format.js';
import type { SearchRequest } from './request.js';

/** `spill grep k3f9a2 error` gets the command that was meant. */
export function refuseSwapped(
  { patterns }: SearchRequest,
  ref: string | undefined,
  settings: Settings,
): void {
  const [pattern = ''] = patterns;
  if (isLatest(ref) || (ref !== '' && findRef(ref, settings))) return;
  if (!isLatest(pattern) && !bestEffort(() => findRef(pattern, settings))) return;
  const words = [ref, pattern].map((word) => shellQuote(oneLine(word)));
  throw new SpillError(
    'INVALID_OPTION',
    `the pattern comes first, then the ref. Try: ${settings.program} grep ${words.join(' ')}`,
  );
}
