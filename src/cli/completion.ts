import { type Command, type Complete, RootCommand, ShellCompDirective } from '@bomb.sh/tab';
import { list } from '../api/list.js';
import { describeStatus } from '../outcome.js';
import { MAX_BUDGET_TOKENS } from '../settings/budget.js';
import { flagName } from '../settings/options.js';
import { invalidOption } from '../settings/quantities.js';
import { oneLine, shellQuote } from '../text/format.js';
import type { Grammar } from './command.js';
import { SHELLS } from './commands/complete.js';
import { isCommandName, loadEveryCommand } from './commands/index.js';
import { WRAPPER } from './commands/wrapper.js';
import { print, STDOUT } from './print.js';

const MAX_IDS = 30;

type Choice = [value: string, description: string];

export function printScript(shell: string): void {
  if (!SHELLS.includes(shell)) throw invalidOption('complete', 'a shell', shell, `Use ${SHELLS.join(', ')}.`);
  new RootCommand().setup('spill', 'spill', shell);
  // The library's script would leave bash with no file names to fall back on.
  if (shell === 'bash') console.log('complete -o default -F __spill_complete spill');
}

/** Answers the script's `spill complete -- WORDS…`, whose last word is the one being typed. */
export async function printCompletions(words: string[]): Promise<void> {
  const ids = isCommandName(words[0]) ? await savedIds() : [];
  if (wantsFile(words, ids)) return void print(STDOUT, `:${ShellCompDirective.ShellCompDirectiveDefault}\n`);
  const root = new RootCommand();
  root.optionLookupMode = 'local';
  describe(root, WRAPPER, []);
  for (const [name, command] of await loadEveryCommand())
    describe(root.command(name, command.summary), command, ids);
  root.parse(words);
}

function describe(
  command: Command,
  { options, arguments: usage = '', choices }: Grammar,
  ids: Choice[],
): void {
  const offer = (offered: Choice[]) => (complete: Complete) => {
    for (const [value, description] of offered) complete(value, description);
  };
  for (const [key, { description, value, short, hidden }] of Object.entries(options)) {
    if (hidden) continue;
    // The library takes an option with a handler for one with a value.
    command.option(flagName(key).slice(2), description, value ? offer([]) : short, short);
  }
  for (const name of usage.split(' ').filter(Boolean))
    command.argument(name, offer(/\bref\b/.test(name) ? ids : (choices ?? []).map((word) => [word, ''])));
}

async function savedIds(): Promise<Choice[]> {
  const { outputs = [] } = await list({ limit: MAX_IDS, budget: MAX_BUDGET_TOKENS }).catch(() => ({
    outputs: [],
  }));
  // bash expands the words that it is offered, and whoever started a run chose its id.
  return outputs
    .filter(({ id }) => shellQuote(id) === id)
    .map((output) => [
      output.id,
      oneLine(`${output.command ?? 'piped input'} (${describeStatus(output)})`, 60),
    ]);
}

/** A wrapped command's arguments, a path, and for `show` anything that starts no id. */
function wantsFile(words: string[], ids: Choice[]): boolean {
  const [typed = '', previous = ''] = [words.at(-1), words.at(-2)];
  const [first = ''] = words;
  if (words.slice(0, -1).includes('--') || ['--dir', '--against'].includes(previous)) return true;
  if (typed.startsWith('-') || words.length === 1) return false;
  if (first === 'show') return !ids.some(([id]) => id.startsWith(typed));
  return !first.startsWith('-') && !isCommandName(first);
}
