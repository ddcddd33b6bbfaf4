import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { LEDGER_NAME } from './layout.js';
import { openPrivate, readPrivateText, replacePrivateText, withFile } from './private-files.js';

/**
 * An estimate of the store's size, so that a run can tell whether a sweep is due without looking at every file.
 * The first line is the time of the last automatic sweep; each later one is a number of bytes to add.
 */
export interface Ledger {
  sweptAtMs: number;
  bytes: number;
}

/** Undefined before the first automatic sweep. */
export function readLedger(root: string): Ledger | undefined {
  const [sweptAtMs, ...sizes] = readPrivateText(join(root, LEDGER_NAME)).split('\n').map(Number);
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  return sweptAtMs && bytes >= 0 ? { sweptAtMs, bytes } : undefined;
}

export function addToLedger(root: string, bytes: number): void {
  withFile(openPrivate(join(root, LEDGER_NAME), 'append'), (fd) => writeSync(fd, `${bytes}\n`));
}

/** Done before a sweep starts, so that other runs do not start one too. */
export function restartLedger(root: string): void {
  replacePrivateText(join(root, LEDGER_NAME), `${Date.now()}\n`);
}
