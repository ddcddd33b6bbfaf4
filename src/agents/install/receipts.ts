import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { shortHash } from '../../ids.js';
import { type Harness, type Install, isHarness } from '../harnesses.js';
import { dataPath, pathsIn } from '../locations.js';
import type { Blanks, Entry } from './settings-entries.js';

/** What one install did, so that its uninstall takes away that and no more. It holds none of the user's settings. */
export interface Receipt extends Install {
  /** The file that turns the integration on. */
  target: string;
  entries: Entry[];
  blanks: Blanks;
  /** What a settings file held if that was no JSON at all: null for no file, or white space. */
  emptyOriginal?: string | null;
  createdFolders: string[];
}

export const receiptsFolder = (): string => dataPath('installs');

export function receiptPath(harness: Harness, target: string): string {
  return join(receiptsFolder(), `${harness}-${shortHash(target)}.json`);
}

export function readReceipts(): Receipt[] {
  return pathsIn(receiptsFolder())
    .map((path): Receipt | undefined => bestEffort(() => JSON.parse(readFileSync(path, 'utf8'))))
    .filter(
      (receipt): receipt is Receipt =>
        isHarness(receipt?.harness) && [receipt.entries, receipt.createdFolders].every(Array.isArray),
    );
}
