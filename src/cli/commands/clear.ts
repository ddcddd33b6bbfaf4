import { clear } from '../../api/clear.js';
import { resolveSettings } from '../../settings/settings.js';
import { storeCommand } from '../../store/hints.js';
import { formatSize, pluralize } from '../../text/format.js';
import { defineCommand, shared } from '../command.js';
import { report } from '../report.js';
import { liveNote } from './sweep.js';

export default defineCommand({
  arguments: '<session>',
  summary: "Remove one session's outputs, all but those still running.",
  options: shared(['dir', 'json']),
  examples: [['spill clear build-1', 'remove a session that `spill list` names']],
  async run([session = ''], flags) {
    const result = await clear(session, flags);
    const { removedSessions, removedOutputs, keptOutputs, freedBytes } = result;
    const text =
      removedSessions + removedOutputs + keptOutputs === 0
        ? `There is no session ${session}, so nothing was removed. \`${storeCommand(resolveSettings(flags), 'list', '--all')}\` shows the sessions.\n`
        : `Removed ${pluralize(removedOutputs, 'output')} of session ${session}, freeing ${formatSize(freedBytes)}.${liveNote(result)}\n`;
    report({ ...result, text }, flags);
  },
});
