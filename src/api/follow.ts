import { resolveRun } from '../capture/background/find-run.js';
import { recordFields } from '../capture/reply.js';
import type { Outcome } from '../outcome.js';
import { GrowingOutput } from '../read/growing-output.js';
import { type KeepUpOptions, keepUp } from '../read/keep-up.js';
import { parseRange, type RangeOptions } from '../read/range.js';
import { resolveSettings } from '../settings/settings.js';
import { resolveRef } from '../store/refs.js';
import type { Provenance } from '../trust/provenance.js';

export interface FollowOptions extends KeepUpOptions, Pick<RangeOptions, 'offset' | 'tail'> {}

/** One step of a followed output. The first and the last hold no lines; the last says how the run ended. */
export interface Followed extends Outcome, Provenance {
  /** What to print next. All the steps together make one reply, in one envelope if the output is untrusted. */
  text: string;
  firstLine: number;
  lines: string[];
}

/** The cleaned view as it is written, until the run ends. It has no budget. */
export async function* follow(ref?: string, options: FollowOptions = {}): AsyncGenerator<Followed> {
  const settings = resolveSettings(options);
  const range = parseRange({ offset: options.offset, tail: options.tail });
  const growing = new GrowingOutput((options.soFar ? resolveRef : resolveRun)(ref, settings), settings);
  try {
    for await (const { record, ...step } of keepUp(growing, range, settings, options))
      yield { ...recordFields(record), ...step };
  } finally {
    growing.close();
  }
}
