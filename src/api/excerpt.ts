import { type Outcome, UNKNOWN_OUTCOME } from '../outcome.js';
import { resolveSettings } from '../settings/settings.js';
import { Intake, type IntakeOptions } from './intake.js';
import type { Reply } from './reply.js';

export interface ExcerptOptions extends IntakeOptions {
  /** The producer's exit status. Left out, it is unknown, and the excerpt looks for a failure. */
  exitCode?: number | null;
  /** Sentences for every excerpt of this output to repeat, such as that the text is partial. */
  notes?: string[];
}

type Text = string | Uint8Array;

/** Passes a result through if it fits; otherwise saves it and excerpts it. */
export async function excerpt(
  input: Text | AsyncIterable<Text>,
  options: ExcerptOptions = {},
): Promise<Reply> {
  const settings = resolveSettings(options);
  if (typeof input === 'string' || input instanceof Uint8Array) {
    const bytes = toBuffer(input);
    const intake = new Intake(settings, options);
    intake.push(bytes);
    return intake.finish(outcomeOf(options), options.notes);
  }
  const intake = new Intake(settings, options);
  intake.openFileSoon();
  try {
    for await (const chunk of input) intake.push(toBuffer(chunk));
  } catch (error) {
    intake.abandon();
    throw error;
  }
  return intake.finish(outcomeOf(options), options.notes);
}

function toBuffer(text: Text): Buffer {
  return typeof text === 'string'
    ? Buffer.from(text)
    : Buffer.from(text.buffer, text.byteOffset, text.length);
}

function outcomeOf({ exitCode }: ExcerptOptions): Outcome {
  return typeof exitCode === 'number' ? { state: 'exited', exitCode } : UNKNOWN_OUTCOME;
}
