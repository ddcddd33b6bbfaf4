import { recordFields } from '../capture/reply.js';
import { describeOutcome, type Outcome } from '../outcome.js';
import { everyLine } from '../read/every-line.js';
import { finishedLines, GrowingOutput } from '../read/growing-output.js';
import { type FrameOptions, OutputFrame } from '../read/output-frame.js';
import { numbered } from '../read/page.js';
import { parseRange, type RangeOptions, spanOf } from '../read/range.js';
import { asText, closingText, openingText } from '../read/streamed-frame.js';
import { scanWarning } from '../reply/envelope.js';
import { resolveSettings } from '../settings/settings.js';
import { resolveRef } from '../store/refs.js';
import { pluralize } from '../text/format.js';
import type { Provenance } from '../trust/provenance.js';
import { resolveRun } from './background-run.js';

export interface FollowOptions extends FrameOptions, Pick<RangeOptions, 'offset' | 'tail'> {
  /** Stops following, with the signal's reason as the error. The run goes on. */
  signal?: AbortSignal;
  /** Ends with the output so far, even if the run goes on. */
  soFar?: boolean;
}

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
    let isRunning = growing.isRunning();
    let output = growing.soFar();
    const frame = new OutputFrame(output, settings, options);
    const { palette } = frame;
    if (!isRunning) spanOf(range, output.view);
    let nextLine = range.unit === 'tail' ? Math.max(1, output.view.lineCount - range.count + 1) : range.first;
    const step = (text: string, lines: string[] = []): Followed => ({
      ...recordFields(output.record),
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
        const printed = lines.map((text, at) => numbered(palette.lineNumber(String(nextLine + at)), text));
        yield step(asText(printed), lines);
        nextLine += lines.length;
      }
      if (isLast) break;
      await growing.change(undefined, options.signal);
      isRunning = growing.isRunning();
      output = growing.soFar();
    }
    const { record } = output;
    const newNotes = (record.notes ?? []).filter((note) => !frame.notes.includes(note));
    const lateWarning = record.imperativePatternsPresent && !wasWarned ? [scanWarning(record)] : [];
    yield step(
      closingText(frame, record, [...newNotes, `end of output; ${describeOutcome(record)}.`]) +
        asText(lateWarning),
    );
  } finally {
    growing.close();
  }
}
