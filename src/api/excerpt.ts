import { PassThrough } from '../capture/pass-through.js';
import { Recorder, type RecorderOptions } from '../capture/recorder.js';
import { Inspection } from '../capture/recording/inspection.js';
import { repeatOf, replay } from '../capture/recording/replay.js';
import type { Reply } from '../capture/reply.js';
import { errorMessage } from '../errors.js';
import { type Outcome, UNKNOWN_OUTCOME } from '../outcome.js';
import { invalidOption } from '../settings/quantities.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import { toBuffer } from '../text/bytes.js';
import { View } from '../text/view.js';
import { withMaskingNote } from '../trust/secrets/secrets.js';
import { excerptThroughWriter, type WriterOptions } from './writer/through-writer.js';

export interface ExcerptOptions extends RecorderOptions, WriterOptions {
  /** The producer's exit status. Left out, it is unknown, and the excerpt looks for a failure. */
  exitCode?: number | null;
  /** Sentences for every excerpt of this output to repeat, such as that the text is partial. */
  notes?: string[];
}

type Text = string | Uint8Array;

/**
 * Passes a result through if it fits; otherwise saves it and excerpts it.
 * The same `call` and result give the same reply again, from the one file.
 */
export async function excerpt(
  input: Text | AsyncIterable<Text>,
  options: ExcerptOptions = {},
): Promise<Reply> {
  const settings = resolveSettings(options);
  if (typeof input === 'string' || input instanceof Uint8Array) return excerptText(input, settings, options);
  if (typeof input?.[Symbol.asyncIterator] !== 'function') {
    throw invalidOption(
      'excerpt',
      'a string, bytes or a stream',
      typeof input,
      'Serialise it first, for instance with JSON.stringify.',
    );
  }
  if (!options.writer) {
    const repeat = repeatOf(settings);
    if (!repeat) return excerptStream(input, settings, options);
    return replay(repeat, input, settings, options);
  }
  // A writer takes the body in one piece.
  const chunks: Buffer[] = [];
  for await (const chunk of input) chunks.push(Buffer.from(chunk));
  return excerptText(Buffer.concat(chunks), settings, options);
}

async function excerptText(body: Text, settings: Settings, options: ExcerptOptions): Promise<Reply> {
  const bytes = toBuffer(body);
  const { writer, notes, alwaysSave, inlineBytes } = options;
  if (writer && settings.provenance.sensitivity !== 'secret') {
    const inspection = new Inspection(settings, options.label);
    const ended = { ...inspection.openingRecord, ...outcomeOf(options), notes };
    if (alwaysSave || !new PassThrough(settings.thresholdTokens, inlineBytes).attempt(bytes, ended)) {
      const { view, record } = inspection.conclude(View.of(bytes), ended, { cutAtByte: 0 });
      return excerptThroughWriter(body, { view, record: withMaskingNote(record) }, settings, {
        ...options,
        writer,
      });
    }
  }
  const repeat = repeatOf(settings);
  if (repeat) return replay(repeat, [bytes], settings, options);
  // With no file to search, the excerpt is chosen from what memory holds, which here can be everything.
  const recorder = new Recorder(
    settings,
    options,
    settings.provenance.sensitivity === 'secret' ? bytes.length : 0,
  );
  recorder.push(bytes);
  return recorder.finish(outcomeOf(options), notes);
}

async function excerptStream(
  input: AsyncIterable<Text>,
  settings: Settings,
  options: ExcerptOptions,
): Promise<Reply> {
  const recorder = new Recorder(settings, options);
  recorder.openFileSoon();
  try {
    for await (const chunk of input) recorder.push(toBuffer(chunk));
  } catch (error) {
    // What came before the failure may be all that there is to go on.
    const note = `The stream failed, so this is partial: ${errorMessage(error)}`;
    return recorder.finish({ state: 'interrupted', exitCode: null }, [...(options.notes ?? []), note]);
  }
  return recorder.finish(outcomeOf(options), options.notes);
}

function outcomeOf({ exitCode }: ExcerptOptions): Outcome {
  return Number.isInteger(exitCode) ? { state: 'exited', exitCode: exitCode as number } : UNKNOWN_OUTCOME;
}
