import { type WaitResult, wait } from '../../api/wait.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { reportReply } from '../presenters/stored-reply.js';
import { report } from '../report.js';

const NO_MATCH = 1;
const TIMED_OUT = 124;
const STATUS_LOST = 125;

export default defineCommand({
  arguments: '[ref]',
  summary: 'Wait until a run ends, then print its reply and exit with its status; or wait for a line of it.',
  options: {
    for: {
      value: 'pattern',
      description: 'return at the first line that matches, as in grep',
      repeats: true,
    },
    ignoreCase: { short: 'i', description: 'ignore case' },
    fixedStrings: { short: 'F', description: 'the pattern is plain text' },
    offset: { value: 'line', description: "start at this line, as for a watcher's next round" },
    timeout: { value: 'duration', description: 'give up with status 124, and leave the run alone' },
    ...READING_OPTIONS,
  },
  examples: [
    ['spill wait k3f9a2', 'until it ends'],
    ["spill wait --for '^9000$|listening' --timeout 2m", 'until the latest background run prints a line'],
  ],
  async run([ref], flags) {
    const result = await wait(ref, { ...flags, palette: await stdoutPalette() });
    if (result.reason === 'ended') await reportReply(result, flags);
    else report(result, flags);
    return { code: statusOf(result, flags.for !== undefined) };
  },
});

function statusOf({ reason, state, exitCode }: WaitResult, hadPattern: boolean): number {
  if (reason !== 'ended') return reason === 'matched' ? 0 : TIMED_OUT;
  if (state === 'interrupted') return STATUS_LOST;
  return exitCode || (hadPattern ? NO_MATCH : 0);
}
