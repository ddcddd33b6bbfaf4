import { list } from '../../api/list.js';
import { stdoutPalette } from '../colour.js';
import { defineCommand, READING_OPTIONS } from '../command.js';
import { isTerminal, STDOUT } from '../print.js';
import { report } from '../report.js';

export default defineCommand({
  summary: "List this session's saved and running outputs, newest first.",
  options: {
    all: { short: 'a', description: 'every session' },
    limit: { value: 'n', description: 'at most this many outputs', defaultText: 'what the budget holds' },
    skip: { value: 'n', description: 'pass over this many of the newest' },
    ...READING_OPTIONS,
  },
  examples: [['spill list --all --limit 10', 'the ten newest outputs in the store']],
  async run(_args, flags) {
    const columns = isTerminal(STDOUT) ? process.stdout.columns : undefined;
    report(await list({ ...flags, columns, palette: await stdoutPalette() }), flags);
  },
});
