import { readFileSync } from 'node:fs';
import type { Command } from '../../api/run.js';
import { SpillError } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { type Flags, type Grammar, shared } from '../command.js';
import { isTerminal, print, STDOUT } from '../print.js';
import { report } from '../report.js';
import type { Exit } from '../signals.js';

const MORE = 'More options:';

/** spill without a subcommand. */
export const WRAPPER = {
  arguments: '[command...]',
  summary:
    'Run a command. Small output passes through; big output is saved, and an excerpt shows why it failed.',
  options: {
    shell: { short: 'c', value: 'line', description: 'run a line in the shell' },
    detach: { description: 'start it in the background, print its id and return' },
    ...shared(['budget', 'timeout', 'tee', 'json']),
    version: { short: 'V', description: 'print the version' },
    help: { short: 'h', description: 'print this help' },
    ...shared(['context', 'threshold', 'head', 'quiet', 'dir', 'session', 'call', 'maxFile'], MORE),
    ...shared(['trust', 'sensitivity'], MORE),
  },
  examples: [
    ['spill -- npm test', 'run a command'],
    ["spill -c 'make && make check'", 'run a shell line'],
    ['docker logs api 2>&1 | spill', 'excerpt standard input'],
  ],
} satisfies Grammar;

/** Undefined if there is neither a command nor any input. */
export async function runWrapper(
  args: string[],
  { shell, version, detach, ...flags }: Flags<typeof WRAPPER.options>,
  hasDashes: boolean,
): Promise<Exit | undefined> {
  if (version) {
    print(STDOUT, `${JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version}\n`);
    return { code: 0 };
  }
  if (shell !== undefined && args.length > 0) {
    throw new SpillError(
      'INVALID_OPTION',
      "-c takes the whole line as one argument. Quote it: spill -c 'make && make check'",
    );
  }
  const command = shell === undefined ? args.length > 0 && args : { shell };
  if (detach) return runDetached(command, flags);
  if (command) return (await import('../wrap.js')).wrap(command, flags);
  if (hasDashes) throw new SpillError('INVALID_OPTION', 'no command follows --. Try: spill -- npm test');
  return isTerminal(0) ? undefined : (await import('../wrap-stdin.js')).wrapStdin(flags);
}

async function runDetached(command: Command | false, flags: Flags<typeof WRAPPER.options>): Promise<Exit> {
  if (!command)
    throw new SpillError('INVALID_OPTION', '--detach needs a command. Try: spill --detach -- npm run dev');
  if (flags.tee)
    throw new SpillError(
      'INVALID_OPTION',
      'a detached run prints nothing here, so leave out --tee. `spill read --follow` streams it.',
    );
  const [{ detach }, { inheritance, withOriginalBytes }] = await Promise.all([
    import('../../api/detach.js'),
    import('../inheritance.js'),
  ]);
  report(await detach(withOriginalBytes(command), { ...flags, env: inheritance().env }), flags);
  return { code: 0 };
}
