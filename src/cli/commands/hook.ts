import { type CommandHost, DESCRIPTORS, HARNESSES, type Harness, isHarness } from '../../agents/harnesses.js';
import { answerHook } from '../../agents/hook/answer.js';
import type { Argv } from '../../capture/child.js';
import { SpillError } from '../../errors.js';
import type { Outcome } from '../../outcome.js';
import { defineCommand } from '../command.js';
import { print, printJson, STDOUT } from '../print.js';
import { type Exit, SignalRelay } from '../signals.js';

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

export async function runHook(harness: Harness, args: string[]): Promise<Exit> {
  const { runner } = DESCRIPTORS[harness];
  if (runner && args.length > 0) return standIn((await runner()).run, args);
  // Whatever goes wrong, it exits 0 with a reply that changes nothing.
  printJson((await answerHook(harness, args).catch(() => undefined)) ?? {});
  return { code: 0 };
}

/** Lets a harness's runner start a command as `spill --` would, and ends as that command did. */
async function standIn(
  run: (args: string[], host: CommandHost) => Promise<Outcome>,
  args: string[],
): Promise<Exit> {
  const { startCapture } = await import('../../capture/capture.js');
  const inherited = (await import('../inheritance.js')).inheritance();
  const signals = new SignalRelay(inherited.ignoresHangup);
  const outcome = await run(args, {
    env: inherited.env,
    print: (data) => void print(STDOUT, data),
    async run(argv, env, onChunk) {
      const { forward, ended } = await startCapture({
        ...inherited,
        argv: argv as unknown as Argv,
        env,
        stdin: 'inherit',
        relaysSignals: true,
        // The harness joins the two, and one pipe keeps their order.
        streams: onChunk ? ['stdout'] : [],
        onChunk: onChunk ?? (() => {}),
      });
      signals.relayTo(forward);
      return ended;
    },
  });
  return signals.exitFor(outcome);
}
