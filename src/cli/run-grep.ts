import { grep } from '../api/grep.js';
import { SpillError } from '../errors.js';
import { isLatest } from '../store/refs.js';
import { stdoutPalette } from './colour.js';
import type { Flags } from './definition.js';
import { print, STDERR } from './print.js';
import { report } from './report.js';
import type { Exit } from './signals.js';

const NO_MATCH = 1;

export async function runGrep(args: string[], flags: Flags): Promise<Exit> {
  const patterns = (flags.regexp as string[] | undefined) ?? args.slice(0, 1);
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
  const { heading, ...result } = await grep(patterns, ref, {
    ...flags,
    ...(flags.quiet && { maxCount: 1 }),
    palette,
  });
  if (!flags.quiet) {
    // A script reads the count from stdout, so the run is named beside it.
    if (heading && isLatest(ref) && !flags.json) print(STDERR, `${heading}\n`);
    report(result, flags);
  }
  return { code: result.count > 0 ? 0 : NO_MATCH };
}
