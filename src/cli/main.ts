import { isHarness, joinAgentSession } from '../agents/harnesses.js';
import { beforeLongOutput, isEngineTuned } from '../text/long-output.js';
import { setEngineFlags } from './engine.js';
import { NOTHING_RAN, reportFailure } from './report-error.js';
import { type Exit, exitProcess } from './signals.js';

/** For the loader: V8 refuses a code cache that was made under other flags. */
export function withUsualFlags<T>(useCache: () => T): T {
  if (!isEngineTuned()) return useCache();
  setEngineFlags('usual');
  try {
    return useCache();
  } finally {
    setEngineFlags('tuned');
  }
}

async function main(argv: string[]): Promise<Exit> {
  beforeLongOutput(() => setEngineFlags('tuned'));
  await joinAgentSession();
  // The commonest calls have no options, so they need not load the parser.
  if (argv[0] === '--' && argv.length > 1) return (await import('./wrap.js')).wrap(argv.slice(1), {});
  if (argv[0] === 'hook' && isHarness(argv[1]) && !argv[2]?.startsWith('-')) {
    return (await import('./commands/hook.js')).runHook(argv[1], argv.slice(2));
  }
  return (await import('./dispatch.js')).dispatch(argv);
}

main(process.argv.slice(2))
  .catch((error: unknown) => reportFailure(error, NOTHING_RAN))
  .then(exitProcess);
