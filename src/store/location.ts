import { SpillError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { storeCommand } from './hints.js';
import type { SessionFolder } from './session-folder.js';

/** Where an output is. `file` is its final name, such as `k3f9a2.txt`, even while it runs. */
export interface OutputLocation {
  folder: SessionFolder;
  file: string;
}

export interface DatedOutput extends OutputLocation {
  modifiedAtMs: number;
  bytes: number;
}

export function isReadable({ folder, file }: OutputLocation): boolean {
  return folder.bodyStats(file) !== undefined && folder.owns(file);
}

/** The outputs that the folders may hold, by their last write. `isReadable` confirms each one. */
export function newestFirst(folders: SessionFolder[]): DatedOutput[] {
  const outputs = folders.flatMap((folder) =>
    likelyOutputs(folder).flatMap((file) => {
      const stats = folder.bodyStats(file);
      return stats ? { folder, file, modifiedAtMs: stats.mtimeMs, bytes: stats.size } : [];
    }),
  );
  return outputs.sort((a, b) => b.modifiedAtMs - a.modifiedAtMs);
}

/** Good enough to count with. A journal marks a folder as spill's, which spares opening every sidecar. */
export function likelyOutputs(folder: SessionFolder): string[] {
  const files = [...folder.candidates().keys()];
  return folder.journalTimeMs() === undefined ? files.filter((file) => folder.owns(file)) : files;
}

export function sweptError(subject: string, settings: Settings): SpillError {
  return new SpillError(
    'UNKNOWN_REF',
    `${subject} has been swept from the store. Run the command again, or see what is left with \`${storeCommand(settings, 'list', '--all')}\`.`,
  );
}
