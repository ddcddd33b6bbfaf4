import { sweep } from '../../api/sweep.js';
import { resolveSettings } from '../../settings/settings.js';
import { sweepInBackground } from '../../store/auto-sweep.js';
import type { Removal } from '../../store/sweep.js';
import { formatCount, formatSize, pluralize } from '../../text/format.js';
import { defineCommand, shared } from '../command.js';
import { report } from '../report.js';

export default defineCommand({
  summary: 'Remove idle sessions, then the oldest outputs over the quota. It also runs by itself.',
  options: {
    olderThan: { value: 'duration', description: 'remove sessions idle this long', defaultText: 'SPILL_TTL' },
    maxSize: { value: 'size', description: 'the quota', defaultText: 'SPILL_MAX_STORE' },
    dryRun: { description: 'count what would go, and remove nothing' },
    ...shared(['dir', 'json']),
    background: { description: 'how the automatic sweep starts its process', hidden: true },
  },
  examples: [
    ['spill sweep --older-than 1d --dry-run', 'what a shorter TTL would free'],
    ['spill sweep --max-size 500MB', 'shrink the store'],
  ],
  async run(_args, flags) {
    if (flags.background) return sweepInBackground(resolveSettings());
    const result = await sweep(flags);
    const { dryRun, removedSessions, removedOutputs, freedBytes, keptOutputs, keptBytes } = result;
    const removed = `${pluralize(removedSessions, 'session')} and ${pluralize(removedOutputs, 'output')}`;
    const kept = `${pluralize(keptOutputs, 'output')}, ${formatSize(keptBytes)}`;
    const text = `${dryRun ? 'Would remove' : 'Removed'} ${removed}, freeing ${formatSize(freedBytes)}. ${dryRun ? 'Would keep' : 'Kept'} ${kept}.${liveNote(result)}\n`;
    report({ ...result, text }, flags);
  },
});

export function liveNote({ liveOutputs: count }: Removal): string {
  return count === 0 ? '' : ` ${formatCount(count)} still running ${count === 1 ? 'is' : 'are'} left alone.`;
}
