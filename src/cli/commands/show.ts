import { type ShowTarget, show } from '../../api/show.js';
import { SpillError } from '../../errors.js';
import { defineCommand, READING_OPTIONS, shared } from '../command.js';
import { openStdin, pipedInput } from '../piped-input.js';
import { reportReply } from '../presenters/stored-reply.js';

export default defineCommand({
  arguments: '[ref|file|folder|archive|-...]',
  summary:
    "Print the excerpt of a saved output, or of any logs or a CI run's archive, which it saves for read and grep.",
  options: {
    against: { value: 'file', description: 'compare with this log or ref, such as the last run that passed' },
    ...shared(['head']),
    ...READING_OPTIONS,
    ...shared(['call', 'maxFile', 'trust', 'sensitivity'], 'For files:'),
  },
  examples: [
    ['spill show --budget 8k', 'more of the latest run'],
    ['spill show ci.log.gz', 'why a downloaded CI job failed'],
    ['spill show ci.log --against build.log', 'what is new since a run that passed'],
  ],
  run: async (names, flags) => reportReply(await show(await targetOf(names), flags), flags),
});

async function targetOf(names: string[]): Promise<ShowTarget | undefined> {
  if (names.length === 0) return pipedInput();
  if (!names.includes('-')) return names.length === 1 ? names[0] : names;
  if (names.length === 1) return openStdin();
  throw new SpillError(
    'INVALID_OPTION',
    'standard input (-) cannot be shown beside files. Save it to a file first.',
  );
}
