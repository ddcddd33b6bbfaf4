import { show } from '../../api/show.js';
import { defineCommand, READING_OPTIONS, shared } from '../command.js';
import { reportReply } from '../presenters/painted-excerpt.js';

export default defineCommand({
  arguments: '[ref|file]',
  summary: 'Print the excerpt of a saved output, or of any log file, which it saves for read and grep.',
  options: {
    ...shared(['head']),
    ...READING_OPTIONS,
    ...shared(['call', 'maxFile', 'trust', 'sensitivity'], 'For a file:'),
  },
  examples: [
    ['spill show --budget 8k', 'more of the latest run'],
    ['spill show ci.log.gz', 'why a downloaded CI job failed'],
  ],
  run: async ([target], flags) => reportReply(await show(target, flags), flags),
});
