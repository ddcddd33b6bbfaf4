import { diff } from '../../api/diff.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { report } from '../report.js';

export default defineCommand({
  arguments: '[ref] [older-ref]',
  summary: 'Show what changed between two runs: the status, and failures that are new, gone or still there.',
  options: READING_OPTIONS,
  examples: [
    ['spill diff', 'the latest run against the previous run of its command'],
    ['spill diff k3f9a2 b7x2mq', 'one run against an older one'],
  ],
  run: async ([ref, olderRef], flags) => report(await diff(ref, olderRef, flags), flags),
});
