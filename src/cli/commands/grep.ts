import { grep } from '../../api/grep.js';
import { SpillError } from '../../errors.js';
import { BASIC_NOTE } from '../../grep/basic-pattern.js';
import { everyMatch } from '../../grep/every-match.js';
import { isLatest } from '../../store/refs.js';
import { noteLine } from '../../text/format.js';
import { wantsPager } from '../audience.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, shared } from '../command.js';
import { page } from '../pager.js';
import { print, STDERR } from '../print.js';
import { report } from '../report.js';

const NO_MATCH = 1;
/** One of grep's options that describe what spill does anyway. */
const habit = (short?: string) => ({ short, description: '', hidden: true });

export default defineCommand({
  arguments: '[pattern] [ref]',
  explainsExtraArguments: true,
  summary: 'Search a saved or running output. Patterns are regular expressions, as in grep -E.',
  options: {
    ignoreCase: { short: 'i', description: 'ignore case' },
    fixedStrings: { short: 'F', description: 'the pattern is plain text' },
    extendedRegexp: { short: 'E', description: "never read a pattern that matches nothing as plain grep's" },
    wordRegexp: { short: 'w', description: 'match whole words' },
    lineRegexp: { short: 'x', description: 'match whole lines' },
    invertMatch: { short: 'v', description: 'select the lines that do not match' },
    regexp: { short: 'e', value: 'pattern', description: 'a pattern; repeat it for several', repeats: true },
    count: { short: 'c', description: 'print only the number of matching lines' },
    onlyMatching: { short: 'o', description: 'print only the matches' },
    quiet: { short: 'q', description: 'print nothing; the exit status tells' },
    text: { short: 'a', description: 'show matches even in binary output' },
    maxCount: { short: 'm', value: 'n', description: 'stop after this many matching lines' },
    afterContext: { short: 'A', value: 'n', description: 'lines to show after each match' },
    beforeContext: { short: 'B', value: 'n', description: 'lines to show before each match' },
    around: { short: 'C', value: 'n', description: 'lines to show before and after each match' },
    context: { value: 'n', description: 'the same as -C, as in grep' },
    group: { description: 'fold the matching lines into counted patterns' },
    offset: { value: 'line', description: 'start at this line' },
    skip: { value: 'n', description: 'pass over this many patterns, or matches in the line at --offset' },
    ...shared(['budget', 'dir', 'session', 'json']),
    ...{ lineNumber: habit('n'), perlRegexp: habit('P') },
    ...{ recursive: habit('r'), withFilename: habit('H'), noMessages: habit('s') },
    // Spelled out, or a bare --color would take the pattern for its value.
    ...{ color: habit(), 'color=auto': habit(), 'color=always': habit(), 'color=never': habit() },
  },
  examples: [
    ["spill grep -i 'error|failed'", 'search the latest run'],
    ['spill grep -C 3 AssertionError k3f9a2', 'with the lines round each match'],
    ['spill grep --group WARN', 'thousands of hits as a few patterns'],
    ['spill -- grep -r TODO src', 'wrap the real grep'],
  ],
  async run(args, { context, ...flags }) {
    const patterns = flags.regexp ?? args.slice(0, 1);
    const [ref, ...extra] = flags.regexp ? args : args.slice(1);
    if (patterns.length === 0)
      throw new SpillError('INVALID_OPTION', "grep needs a pattern. Try: spill grep 'error|failed'");
    if (extra.length > 0) {
      throw new SpillError(
        'INVALID_OPTION',
        'grep takes one pattern and one saved output. Quote a pattern that has spaces. For other files, use `spill show FILE`, or `spill -- grep …` for the real grep.',
      );
    }
    const palette = flags['color=never'] ? undefined : await stdoutPalette();
    const options = { around: context, ...flags, ...(flags.quiet && { maxCount: 1 }), palette };
    const { heading, ...result } = await grep(patterns, ref, options);
    // These two have no place for a note on stdout.
    if ((flags.quiet || (flags.count && !flags.json)) && result.notes.includes(BASIC_NOTE))
      print(STDERR, `${noteLine(BASIC_NOTE)}\n`);
    if (!flags.quiet) {
      // A script reads the count from stdout, so the run is named beside it.
      if (heading && isLatest(ref) && !flags.json) print(STDERR, `${heading}\n`);
      const hasLines = result.count > 0 && !flags.count && !result.binary;
      if (!(hasLines && wantsPager(flags) && (await page(everyMatch(patterns, result.path, options)))))
        report(result, flags);
    }
    return { code: result.count > 0 ? 0 : NO_MATCH };
  },
});
