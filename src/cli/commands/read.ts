import { read, readRaw } from '../../api/read.js';
import { SpillError } from '../../errors.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { print, STDOUT } from '../print.js';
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
    raw: { description: 'the exact bytes, with no cleaning, numbers or budget' },
    ...READING_OPTIONS,
  },
  examples: [
    ['spill read --tail 40', 'the end of the latest run'],
    ['spill read k3f9a2 --lines 8100-8140', 'some lines of a run'],
    ['spill read k3f9a2 --raw > build.log', 'an exact copy'],
  ],
  async run([ref], flags) {
    if (!flags.raw) return report(await read(ref, { ...flags, palette: await stdoutPalette() }), flags);
    if (flags.json)
      throw new SpillError(
        'INVALID_OPTION',
        '--raw prints bytes, which JSON cannot hold. Leave out one of --raw and --json.',
      );
    for await (const chunk of readRaw(ref, flags)) if (!print(STDOUT, chunk)) break;
  },
});
