import { backgroundRuns, resolveRun } from '../capture/background/find-run.js';
import { stopRun } from '../capture/background/stop-run.js';
import { recordFields } from '../capture/reply.js';
import { describeOutcome, type Outcome } from '../outcome.js';
import { GrowingOutput } from '../read/growing-output.js';
import { OutputFrame } from '../read/output-frame.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { idOf } from '../store/layout.js';
import type { StoredOutput } from '../store/stored-output.js';
import { noteLine, oneLine } from '../text/format.js';

export interface StopResult extends Outcome {
  /** False if the run had ended already. */
  stopped: boolean;
  session: string;
  call: string;
  command?: string;
  text: string;
}

/** Ends a run's command and its descendants, and resolves once they have gone. With no ref, the latest background run. */
export async function stop(ref?: string, options: Options = {}): Promise<StopResult> {
  const settings = resolveSettings(options);
  const location = resolveRun(ref, settings);
  const growing = new GrowingOutput(location, settings);
  try {
    const stopped = await stopRun(idOf(location.file), growing);
    const output = growing.soFar();
    const { record, saved } = output;
    const name = nameOf(output);
    const other = ref === undefined && backgroundRuns(settings).find((run) => run.record.state === 'running');
    const notes = [
      `${stopped ? `stopped ${name}` : `${name} had ended already`}: ${describeOutcome(record)}.`,
    ];
    if (other) notes.push(`${nameOf(other)} is still running.`);
    const { outgoing } = new OutputFrame(output, settings, options);
    const text = notes.map((note) => `${outgoing(noteLine(note))}\n`).join('');
    return { stopped, session: saved.session, call: saved.call, ...recordFields(record), text };
  } finally {
    growing.close();
  }
}

function nameOf({ location, record }: Pick<StoredOutput, 'location' | 'record'>): string {
  return `${idOf(location.file)} (${oneLine(record.command ?? 'piped input', 60)})`;
}
