import { describeOutcome } from '../outcome.js';
import { scanWarning } from '../reply/envelope.js';
import type { Settings } from '../settings/settings.js';
import type { OutputRecord } from '../store/sidecar.js';
import { pluralize } from '../text/format.js';
import { everyLine } from './every-line.js';
import { finishedLines, type GrowingOutput } from './growing-output.js';
import { type FrameOptions, OutputFrame } from './output-frame.js';
import { type Range, spanOf } from './range.js';
import { asText, closingText, openingText } from './streamed-frame.js';

export interface KeepUpOptions extends FrameOptions {
  /** Stops following, with the signal's reason as the error. The run goes on. */
  signal?: AbortSignal;
  /** Ends with the output so far, even if the run goes on. */
  soFar?: boolean;
}

interface FollowedStep {
  record: OutputRecord;
  firstLine: number;
  lines: string[];
  text: string;
}

/** An output's lines from the start of `range`, each once it is finished, between an opening and a closing step. */
export async function* keepUp(
  growing: GrowingOutput,
  range: Range,
  settings: Settings,
  options: KeepUpOptions,
): AsyncGenerator<FollowedStep> {
  let isRunning = growing.isRunning();
  let output = growing.soFar();
  const frame = new OutputFrame(output, settings, options);
  if (!isRunning) spanOf(range, output.view);
  let nextLine = range.unit === 'tail' ? Math.max(1, output.view.lineCount - range.count + 1) : range.first;
  const step = (text: string, lines: string[] = []): FollowedStep => ({
    record: output.record,
    firstLine: nextLine,
    lines,
    text,
  });
  const summary = `${pluralize(output.view.lineCount, 'line')}${isRunning ? ' so far' : ''}.`;
  yield step(openingText(frame, output.record, summary));
  const wasWarned = output.record.imperativePatternsPresent;

  for (;;) {
    const isLast = !isRunning || options.soFar;
    const view = output.view.through(frame.outgoing);
    for (const lines of everyLine(view, nextLine, isLast ? view.lineCount : finishedLines(view))) {
      yield step(asText(frame.numbered(nextLine, lines)), lines);
      nextLine += lines.length;
    }
    if (isLast) break;
    await growing.change(undefined, options.signal);
    isRunning = growing.isRunning();
    output = growing.soFar();
    nextLine = Math.min(nextLine, output.record.cutAtLine ?? nextLine);
  }
  const { record } = output;
  const newNotes = (record.notes ?? []).filter((note) => !frame.notes.includes(note));
  const lateWarning = record.imperativePatternsPresent && !wasWarned ? [scanWarning(record)] : [];
  yield step(
    closingText(frame, record, [...newNotes, `end of output; ${describeOutcome(record)}.`]) +
      asText(lateWarning),
  );
}
