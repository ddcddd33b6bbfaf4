import {
  BUDGET_OPTIONS,
  type CommandDefinition,
  DIR_OPTION,
  HEAD_OPTION,
  JSON_OPTION,
  SESSION_OPTION,
  TRUST_OPTIONS,
} from '../definition.js';
import { wrapperCommand } from './wrapper.js';

const SAVING_OPTIONS = wrapperCommand.options.filter(({ flags }) => /^--(?:call|max-file) /.test(flags));
const SHARED_OPTIONS = [...BUDGET_OPTIONS, DIR_OPTION, SESSION_OPTION, JSON_OPTION];

const readCommand: CommandDefinition = {
  name: 'read',
  arguments: '[ref]',
  summary: 'Page through a saved or running output, with line numbers.',
  options: [
    { flags: '--offset <line>', description: 'start at this line, counted from 1' },
    { flags: '--limit <n>', description: 'at most this many lines' },
    { flags: '--lines <A-B>', description: 'these lines; A- runs to the end' },
    { flags: '--tail <n>', description: 'the last lines' },
    { flags: '--bytes <A-B>', description: 'these bytes, counted from 0; A- runs to the end' },
    { flags: '--raw', description: 'the exact bytes, with no cleaning, numbers or budget' },
    ...SHARED_OPTIONS,
  ],
  examples: [
    ['spill read --tail 40', 'the end of the latest run'],
    ['spill read k3f9a2 --lines 8100-8140', 'some lines of a run'],
    ['spill read k3f9a2 --raw > build.log', 'an exact copy'],
  ],
  run: async ([ref], flags) => (await import('../run-read.js')).runRead(ref, flags),
};

/** grep's options that describe what spill does anyway. */
const HABITS = [
  '-n, --line-number',
  '-E, --extended-regexp',
  '-P, --perl-regexp',
  '-r, --recursive',
  '-H, --with-filename',
  '-s, --no-messages',
  // Spelled out, or a bare --color would take the pattern for its value.
  ...['', '=auto', '=always', '=never'].map((when) => `--color${when}`),
];

const grepCommand: CommandDefinition = {
  name: 'grep',
  arguments: '[pattern] [ref]',
  explainsExtraArguments: true,
  summary: 'Search a saved or running output. Patterns are regular expressions, as in grep -E.',
  options: [
    { flags: '-i, --ignore-case', description: 'ignore case' },
    { flags: '-F, --fixed-strings', description: 'the pattern is plain text' },
    { flags: '-w, --word-regexp', description: 'match whole words' },
    { flags: '-x, --line-regexp', description: 'match whole lines' },
    { flags: '-v, --invert-match', description: 'select the lines that do not match' },
    { flags: '-e, --regexp <pattern>', description: 'a pattern; repeat it for several', repeats: true },
    { flags: '-c, --count', description: 'print only the number of matching lines' },
    { flags: '-o, --only-matching', description: 'print only the matches' },
    { flags: '-q, --quiet', description: 'print nothing; the exit status tells' },
    { flags: '-a, --text', description: 'show matches even in binary output' },
    { flags: '-m, --max-count <n>', description: 'stop after this many matching lines' },
    { flags: '-A, --after-context <n>', description: 'lines to show after each match' },
    { flags: '-B, --before-context <n>', description: 'lines to show before each match' },
    { flags: '-C, --around <n>', description: 'lines to show before and after each match' },
    { flags: '--group', description: 'fold the matching lines into counted patterns' },
    { flags: '--offset <line>', description: 'start at this line' },
    { flags: '--skip <n>', description: 'pass over this many patterns, or matches in the line at --offset' },
    ...SHARED_OPTIONS,
    ...HABITS.map((flags) => ({ flags, description: '', hidden: true })),
  ],
  examples: [
    ["spill grep -i 'error|failed'", 'search the latest run'],
    ['spill grep -C 3 AssertionError k3f9a2', 'with the lines round each match'],
    ['spill grep --group WARN', 'thousands of hits as a few patterns'],
    ['spill -- grep -r TODO src', 'wrap the real grep'],
  ],
  run: async (args, flags) => (await import('../run-grep.js')).runGrep(args, flags),
};

const showCommand: CommandDefinition = {
  name: 'show',
  arguments: '[ref|file]',
  summary: 'Print the excerpt of a saved output, or of any log file, which it saves for read and grep.',
  options: [
    HEAD_OPTION,
    ...SHARED_OPTIONS,
    ...[...SAVING_OPTIONS, ...TRUST_OPTIONS].map((option) => ({ ...option, group: 'For a file:' })),
  ],
  examples: [
    ['spill show --budget 8k', 'more of the latest run'],
    ['spill show ci.log.gz', 'why a downloaded CI job failed'],
  ],
  run: async ([target], flags) => (await import('../run-show.js')).runShow(target, flags),
};

export const READING_COMMANDS: CommandDefinition[] = [showCommand, readCommand, grepCommand];
