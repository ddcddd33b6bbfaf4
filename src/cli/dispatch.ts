import { isCommandName, loadCommand, loadEveryCommand } from './commands/index.js';
import { runWrapper, WRAPPER } from './commands/wrapper.js';
import { buildParser, helpTable, parseWith, withFlagNames } from './parser.js';
import { ciRunner } from './presenters/ci/runner.js';
import { reportFailure, SUBCOMMAND_FAILED } from './report-error.js';
import type { Exit } from './signals.js';
import { withSuggestion } from './suggestions.js';

const DONE: Exit = { code: 0 };

/** Parses a command line and runs the subcommand or the wrapper. */
export async function dispatch(argv: string[]): Promise<Exit> {
  const [first, ...rest] = argv;
  // `help` is a shell builtin, so nobody means to wrap it.
  if (first === 'help') return isCommandName(rest[0]) ? runSubcommand(rest[0], ['--help']) : printHelp();
  // spill's own calls: a completion script's, and the one that starts the process behind `--detach`.
  if (first === 'complete' && rest[0] === '--')
    return (await import('./completion.js')).printCompletions(rest.slice(1)).then(() => DONE);
  if (first === '--own-detached-run') return (await import('./detached-owner.js')).ownDetachedRun();
  if (isCommandName(first)) return runSubcommand(first, rest);

  const parsed = parseWith<typeof WRAPPER.options>(wrapperParser(), argv);
  if (!parsed || parsed.flags.help) return printHelp();
  const { args, flags } = parsed;
  // In `spill --dir x read`, the options belong to the subcommand. After `--`, `grep` is the real one.
  const optionWords = argv.slice(0, argv.length - args.length);
  const hasDashes = optionWords.at(-1) === '--';
  if (!hasDashes && isCommandName(args[0])) return runSubcommand(args[0], [...optionWords, ...args.slice(1)]);
  try {
    return (await runWrapper(args, flags, hasDashes)) ?? printHelp();
  } catch (error) {
    throw withFlagNames(hasDashes ? error : withSuggestion(error, args), WRAPPER);
  }
}

function wrapperParser() {
  return buildParser(WRAPPER, 'spill')
    .usage('[options] -- <command> [args…]')
    .passThroughOptions()
    .helpOption(false);
}

async function printHelp(): Promise<Exit> {
  const rows = [...(await loadEveryCommand())].map(([name, { summary }]): [string, string] => [
    name,
    summary,
  ]);
  wrapperParser().addHelpText('after', helpTable('Commands (each has --help):', rows)).outputHelp();
  return DONE;
}

async function runSubcommand(name: string, argv: string[]): Promise<Exit> {
  const command = await loadCommand(name);
  const run = async () => {
    try {
      const parsed = parseWith(buildParser(command, `spill ${name}`), argv);
      return (parsed && (await command.run(parsed.args, parsed.flags))) ?? DONE;
    } catch (error) {
      return reportFailure(withFlagNames(error, command), SUBCOMMAND_FAILED);
    }
  };
  // An error is fenced too, since it may quote the name of a file in an archive.
  return ciRunner(process.env) === 'github'
    ? (await import('./presenters/ci/fence.js')).withFence(run)
    : run();
}
