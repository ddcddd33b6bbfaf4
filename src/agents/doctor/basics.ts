import { readFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { excerpt } from '../../api/excerpt.js';
import { randomCallId } from '../../ids.js';
import { resolveSettings } from '../../settings/settings.js';
import { formatSize } from '../../text/format.js';
import { entryPath } from '../hook/program.js';
import { Stage } from './stage.js';

const SAMPLE = 'one\nneedle\n';

export async function checkStore(dir: string | undefined): Promise<string> {
  const { root } = resolveSettings({ dir });
  const session = `doctor-${randomCallId()}`;
  const { path, notes } = await excerpt(SAMPLE, { dir, session, alwaysSave: true, sensitivity: 'internal' });
  if (!path) throw new Error(`${root}: ${notes.join(' ')} Set SPILL_DIR to a folder that you can write to.`);
  const saved = readFileSync(path, 'utf8');
  rmSync(join(root, session), { recursive: true });
  if (saved !== SAMPLE)
    throw new Error(`${root} did not give back what was saved. Set SPILL_DIR to another disk.`);
  const { bavail, bsize } = statfsSync(root);
  return `${root} saves and reads, with ${formatSize(bavail * bsize)} free`;
}

export function checkSearch(): Promise<string> {
  return Stage.use(async (stage) => {
    const { path } = await excerpt(SAMPLE, { dir: stage.folder, env: {}, alwaysSave: true });
    const env = { SPILL_DIR: stage.folder, SPILL_DISABLE: '' };
    const printed = stage
      .run(process.execPath, [entryPath(), 'grep', '-E', 'ne+dle', String(path)], { env })
      .trim();
    if (printed.includes('needle')) return '`spill grep` finds a line';
    throw new Error(
      `\`spill grep\` failed (${printed}). Install spill again, with its optional dependencies.`,
    );
  });
}
