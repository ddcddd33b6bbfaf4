import type { Settings } from '../../settings/settings.js';
import { outputPath } from '../../store/output-file.js';
import { pointerTo } from '../../store/pointer.js';
import { Repeat } from '../../store/repeat.js';
import { toBuffer } from '../../text/bytes.js';
import { readBytes, unmasked } from '../../text/source.js';
import { isTrusted } from '../../trust/provenance.js';
import { PassThrough } from '../pass-through.js';
import type { RecorderOptions } from '../recorder.js';
import { excerptReply, type Reply } from '../reply.js';
import { fittedReply } from './fitted-reply.js';

type Text = string | Uint8Array;

/** Undefined unless the caller chose an id that is saved already. */
export function repeatOf(settings: Settings): Repeat | undefined {
  return settings.call === undefined ? undefined : Repeat.at(outputPath(settings, settings.call), settings);
}

/** The reply that a result got the first time, from its saved file. It throws if the input is another result. */
export async function replay(
  repeat: Repeat,
  input: Iterable<Text> | AsyncIterable<Text>,
  settings: Settings,
  { alwaysSave, inlineBytes, notes }: RecorderOptions & { notes?: string[] },
): Promise<Reply> {
  const { view, record, close } = repeat.output;
  try {
    for await (const chunk of input) repeat.push(toBuffer(chunk));
    repeat.confirm(settings.provenance);
    const saved = { ...repeat.output.saved, ...pointerTo(repeat.output.saved, settings) };
    const passThrough = new PassThrough(settings.thresholdTokens, inlineBytes);
    if (!alwaysSave && view.source.size <= passThrough.maxBytes) {
      const output = readBytes(isTrusted(record) ? unmasked(view.source) : view.source, 0, view.source.size);
      const passed = passThrough.attempt(output, record);
      if (passed) return fittedReply({ ...passed, output, notes, saved }, settings);
    }
    return excerptReply({ view, record, saved }, settings);
  } finally {
    close();
  }
}
