import { follow } from '../../api/follow.js';
import { read, readRaw } from '../../api/read.js';
import { SpillError } from '../../errors.js';
import { wantsPager } from '../audience.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { print, printJson, STDOUT } from '../print.js';
import { report } from '../report.js';

export default defineCommand({
  arguments: '[ref]',
  summary: 'Page through a saved or running output, with line numbers.',
  options: {
    offset: { value: 'line', description: 'start at this line, counted from 1' },
    limit: { value: 'n', description: 'at most this many lines' },
    lines: { value: 'A-B', description: 'these lines; A- runs to the end' },
    tail: { value: 'n', description: 'the last lines' },
    bytes: { value: 'A-B', description: 'these bytes, counted from 0; A- runs to the end' },
    follow: { short: 'f', description: 'go on printing lines until the run ends, with no budget' },
    raw: { description: 'the exact bytes, with no cleaning, numbers or budget' },
    ...READING_OPTIONS,
  },
  examples: [
    ['spill read --tail 40', 'the end of the latest run'],
    ['spill read k3f9a2 --lines 8100-8140', 'some lines of a run'],
    ['spill read k3f9a2 --follow --tail 10', 'watch it run'],
    ['spill read k3f9a2 --raw > build.log', 'an exact copy'],
  ],
  async run([ref], flags) {
    const options = { ...flags, palette: await stdoutPalette() };
    if (flags.follow) {
      refuseWith(flags, 'follow', ['raw', 'lines', 'bytes', 'limit']);
      for await (const { text, ...step } of follow(ref, options))
        if (!(flags.json ? printJson(step) : print(STDOUT, text))) break;
    } else if (flags.raw) {
      refuseWith(flags, 'raw', ['json']);
      for await (const chunk of readRaw(ref, flags)) if (!print(STDOUT, chunk)) break;
    } else {
      const result = await read(ref, options);
      const pager = wantsPager(flags) && !result.binary ? await import('../pager.js') : undefined;
      const isPaged = await pager?.page(follow(result.path, { ...options, soFar: true }));
      if (!isPaged) report(result, flags);
    }
  },
});

function refuseWith(flags: Record<string, unknown>, key: string, others: string[]): void {
  const other = others.find((name) => flags[name] !== undefined);
  if (other)
    throw new SpillError(
      'INVALID_OPTION',
      `--${key} and --${other} cannot be used together. Leave out one of them.`,
    );
}
