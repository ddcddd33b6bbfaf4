import { HARNESSES, type Harness, isHarness } from '../../agents/harnesses.js';
import { answerHook } from '../../agents/hook/answer.js';
import { SpillError } from '../../errors.js';
import { defineCommand } from '../command.js';
import { printJson } from '../print.js';
import type { Exit } from '../signals.js';

export default defineCommand({
  arguments: '<harness>',
  summary: "Answer a coding agent's hook. `spill install` sets this up.",
  options: {},
  examples: [['spill hook gemini < payload.json', 'print the reply to a recorded payload']],
  run([harness]) {
    if (isHarness(harness)) return runHook(harness, []);
    throw new SpillError('INVALID_OPTION', `there is no hook of that name. Use ${HARNESSES.join(', ')}.`);
  },
});

/** Whatever goes wrong, it exits 0 with a reply that changes nothing. */
export async function runHook(harness: Harness, args: string[]): Promise<Exit> {
  printJson((await answerHook(harness, args).catch(() => undefined)) ?? {});
  return { code: 0 };
}
