import { SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { isBinary } from '../text/binary.js';
import { lineBlocks, unmasked } from '../text/source.js';
import type { Secret } from '../trust/secrets/mask.js';
import { maskByPlaces } from '../trust/secrets/secrets.js';
import { MASKED_SUFFIX } from './layout.js';
import { openPrivate, withFile, writeFully } from './private-files.js';
import { removeFile } from './session-folder.js';
import { openRef } from './stored-output.js';

export interface MaskedCopyOptions {
  /** Default: beside the output, with which it is then swept. */
  target?: string;
  /** More values to mask. Short ones and ordinary words are left alone. */
  secrets?: Secret[];
}

/**
 * Writes a private copy of a saved output with its secrets masked, for a CI job to publish, and returns its path.
 * If it throws, it leaves no copy.
 */
export function writeMaskedCopy(
  ref: string,
  settings: Settings,
  { target, secrets = [] }: MaskedCopyOptions = {},
): string {
  const { view, record, location, close } = openRef(ref, settings);
  const path = target ?? location.folder.pathOf(location.file + MASKED_SUFFIX);
  try {
    if (isBinary(view.source))
      throw new SpillError('SECRET_OUTPUT', 'the output is binary, so its secrets cannot be masked.');
    removeFile(path);
    withFile(openPrivate(path, 'exclusive'), (fd) => {
      for (const { bytes, offset } of lineBlocks(
        maskByPlaces(unmasked(view.source), record.secrets ?? [], secrets),
      ))
        writeFully(fd, bytes, offset);
    });
    return path;
  } catch (error) {
    removeFile(path);
    throw error;
  } finally {
    close();
  }
}
