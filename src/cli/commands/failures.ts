import { failures } from '../../api/failures.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { report } from '../report.js';

export default defineCommand({
  arguments: '[ref]',
  summary: 'List every failed test and compiler error of a saved output, grouped by kind, with its lines.',
  options: { skip: { value: 'n', description: 'pass over this many failures' }, ...READING_OPTIONS },
  examples: [
    ['spill failures', 'those of the latest run'],
    ['spill failures k3f9a2 --json', 'as data, each with the command that opens it'],
  ],
  run: async ([ref], flags) =>
    report(await failures(ref, { ...flags, palette: await stdoutPalette() }), flags),
});
