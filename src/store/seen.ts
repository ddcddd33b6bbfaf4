import { closeSync, existsSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import { SEEN_SUFFIX } from './layout.js';
import { openPrivate } from './private-files.js';

/** Call it before showing the id of a running output. The run's file is then kept, even if its output fits. */
export function markSeen(outputPath: string): void {
  bestEffort(() => closeSync(openPrivate(outputPath + SEEN_SUFFIX, 'append')));
}

export function wasSeen(outputPath: string): boolean {
  return existsSync(outputPath + SEEN_SUFFIX);
}
