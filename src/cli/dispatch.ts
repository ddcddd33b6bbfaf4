import { readFileSync } from 'node:fs';
import { SpillError } from '../errors.js';
import { packageFile } from '../package-files.js';
import { SUBCOMMANDS } from './commands/index.js';
import { wrapperCommand } from './commands/wrapper.js';
import type { CommandDefinition } from './definition.js';
import { buildParser, helpTable, parseWith } from './parser.js';
import { isTerminal, print, STDOUT } from './print.js';
import { reportFailure, SUBCOMMAND_FAILED } from './report-error.js';
import type { Exit } from './signals.js';
import type { WrapFlags } from './wrap.js';

const DONE: Exit = { code: 0 };

/** Parses a command line and runs the subcommand or the wrapper. */
export async function dispatch(argv: string[]): Promise<Exit> {
  // `help` is a shell builtin, so nobody means to wrap it.
  if (argv[0] === 'help') return dispatch([...(findSubcommand(argv[1]) ? argv.slice(1, 2) : []), '--help']);
  const named = findSubcommand(argv[0]);
  if (named) return runSubcommand(named, argv.slice(1));

  const parser = buildParser(wrapperCommand, 'spill')
    .usage('[options] -- <command> [args…]')
    .passThroughOptions()
    .option('-V, --version', 'print the version')
    .addHelpText('after', () =>
      helpTable(
        'Commands (each has --help):',
        SUBCOMMANDS.map(({ name, summary }) => [name, summary]),
      ),
    );
  const parsed = parseWith(parser, argv);
  if (!parsed) return DONE;
  const { args } = parsed;
  const { shell, version, ...flags } = parsed.flags as WrapFlags & { shell?: string; version?: boolean };
  if (version) {
    print(STDOUT, `${JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version}\n`);
    return DONE;
  }

  // In `spill --dir x read`, the options belong to the subcommand. After `--`, `grep` is the real one.
  const optionWords = argv.slice(0, argv.length - args.length);
  const afterOptions = optionWords.at(-1) === '--' ? undefined : findSubcommand(args[0]);
  if (afterOptions) return runSubcommand(afterOptions, [...optionWords, ...args.slice(1)]);

  if (shell !== undefined && args.length > 0) {
    throw new SpillError(
      'INVALID_OPTION',
      "-c takes the whole line as one argument. Quote it: spill -c 'make && make check'",
    );
  }
  if (shell !== undefined || args.length > 0)
    return (await import('./wrap.js')).wrap(shell === undefined ? args : { shell }, flags);
  if (optionWords.at(-1) === '--')
    throw new SpillError('INVALID_OPTION', 'no command follows --. Try: spill -- npm test');
  if (!isTerminal(0)) return (await import('./wrap-stdin.js')).wrapStdin(flags);
  parser.outputHelp();
  return DONE;
}

function findSubcommand(name: string | undefined): CommandDefinition | undefined {
  return SUBCOMMANDS.find((command) => command.name === name);
}

async function runSubcommand(command: CommandDefinition, argv: string[]): Promise<Exit> {
  try {
    const parsed = parseWith(buildParser(command, `spill ${command.name}`), argv);
    return parsed ? await command.run(parsed.args, parsed.flags) : DONE;
  } catch (error) {
    return reportFailure(error, SUBCOMMAND_FAILED);
  }
}
