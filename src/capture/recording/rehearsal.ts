import { composeExcerpt } from '../../excerpt/compose.js';
import type { Settings } from '../../settings/settings.js';
import { bufferSource, readBytes } from '../../text/source.js';
import { View } from '../../text/view.js';
import { KnownValues } from '../../trust/secrets/known-values.js';
import { MaskedSource } from '../../trust/secrets/masked-source.js';

const MIN_BYTES = 8 * 1024;
const MAX_BYTES = 512 * 1024;

let hasRehearsed = false;

/**
 * Makes the excerpt of a running output's start, as if it had failed, and throws it away. Most of the time of a
 * process's first excerpt goes on compiling its code and patterns, which can be done while the command runs.
 */
export function rehearse({ source }: View, { budgetTokens, provenance, headPercent }: Settings): void {
  if (hasRehearsed || source.size < MIN_BYTES || headPercent !== undefined) return;
  hasRehearsed = true;
  const start = bufferSource(readBytes(source, 0, MAX_BYTES));
  const view = new View(new MaskedSource(start, new KnownValues()));
  const outcome = { state: 'exited', exitCode: 1 } as const;
  composeExcerpt({ view, outcome, budgetTokens, provenance, notes: [] });
}
