import { clear } from '../api/clear.js';
import { list } from '../api/list.js';
import { sweep } from '../api/sweep.js';
import { resolveSettings } from '../settings/settings.js';
import { sweepInBackground } from '../store/auto-sweep.js';
import { storeCommand } from '../store/hints.js';
import type { Removal } from '../store/sweep.js';
import { formatCount, formatSize, pluralize } from '../text/format.js';
import { stdoutPalette } from './colour.js';
import type { Flags } from './definition.js';
import { isTerminal, STDOUT } from './print.js';
import { report } from './report.js';
import type { Exit } from './signals.js';

const DONE: Exit = { code: 0 };

export async function runList(flags: Flags): Promise<Exit> {
  const columns = isTerminal(STDOUT) ? process.stdout.columns : undefined;
  report(await list({ ...flags, columns, palette: await stdoutPalette() }), flags);
  return DONE;
}

export async function runSweep(flags: Flags): Promise<Exit> {
  if (flags.background) {
    await sweepInBackground(resolveSettings());
    return DONE;
  }
  const result = await sweep(flags);
  const { dryRun, removedSessions, removedOutputs, freedBytes, keptOutputs, keptBytes } = result;
  const removed = `${pluralize(removedSessions, 'session')} and ${pluralize(removedOutputs, 'output')}`;
  const kept = `${pluralize(keptOutputs, 'output')}, ${formatSize(keptBytes)}`;
  const text = `${dryRun ? 'Would remove' : 'Removed'} ${removed}, freeing ${formatSize(freedBytes)}. ${dryRun ? 'Would keep' : 'Kept'} ${kept}.${liveNote(result)}\n`;
  report({ ...result, text }, flags);
  return DONE;
}

export async function runClear(session: string, flags: Flags): Promise<Exit> {
  const result = await clear(session, flags);
  const { removedSessions, removedOutputs, keptOutputs, freedBytes } = result;
  const text =
    removedSessions + removedOutputs + keptOutputs === 0
      ? `There is no session ${session}, so nothing was removed. \`${storeCommand(resolveSettings(flags), 'list', '--all')}\` shows the sessions.\n`
      : `Removed ${pluralize(removedOutputs, 'output')} of session ${session}, freeing ${formatSize(freedBytes)}.${liveNote(result)}\n`;
  report({ ...result, text }, flags);
  return DONE;
}

function liveNote({ liveOutputs }: Removal): string {
  return liveOutputs === 0
    ? ''
    : ` ${formatCount(liveOutputs)} still running ${liveOutputs === 1 ? 'is' : 'are'} left alone.`;
}
