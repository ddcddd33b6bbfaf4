import { excerptReply, type Reply } from '../capture/reply.js';
import { locate, type ShowTarget, savedOutput, showSource } from '../capture/show-source.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { isLatest } from '../store/refs.js';
import type { StoredOutput } from '../store/stored-output.js';

export type { ShowTarget };

export interface ShowOptions extends Options {
  /** A ref or a log to compare with, such as the last run that passed. */
  against?: string;
}

/** The excerpt of a stored output, or of any logs, which are then saved. With no target, of the latest run. */
export async function show(target?: ShowTarget, options: ShowOptions = {}): Promise<Reply> {
  const settings = resolveSettings(options);
  const source = locate(target, settings);
  if (options.against === undefined) return showSource(source, settings, isLatest(target as string));

  // The other log is saved first, so that the target becomes the latest run.
  const older = await savedOutput(locate(options.against, settings), { ...settings, call: undefined });
  let newer: StoredOutput | undefined;
  try {
    newer = await savedOutput(source, settings);
    return excerptReply({ ...newer, against: older }, settings);
  } finally {
    newer?.close();
    older.close();
  }
}
