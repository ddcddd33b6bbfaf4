import { NOTHING_RAN, reportFailure } from './failure.js';
import { type Exit, exitProcess } from './signals.js';
import { wrap } from './wrap.js';

async function main(argv: string[]): Promise<Exit> {
  // The commonest call has no options, so it need not load the parser.
  if (argv[0] === '--' && argv.length > 1) return wrap(argv.slice(1), {});
  return (await import('./dispatch.js')).dispatch(argv);
}

main(process.argv.slice(2))
  .catch((error: unknown) => reportFailure(error, NOTHING_RAN))
  .then(exitProcess);
