import { read, readRaw } from '../api/read.js';
import { SpillError } from '../errors.js';
import { stdoutPalette } from './colour.js';
import type { Flags } from './definition.js';
import { print, STDOUT } from './print.js';
import { report } from './report.js';
import type { Exit } from './signals.js';

export async function runRead(ref: string | undefined, flags: Flags): Promise<Exit> {
  if (flags.raw && flags.json)
    throw new SpillError(
      'INVALID_OPTION',
      '--raw prints bytes, which JSON cannot hold. Leave out one of --raw and --json.',
    );
  if (flags.raw) {
    for await (const chunk of readRaw(ref, flags)) if (!print(STDOUT, chunk)) break;
  } else {
    report(await read(ref, { ...flags, palette: await stdoutPalette() }), flags);
  }
  return { code: 0 };
}
