import { stop } from '../../api/stop.js';
import { defineCommand, shared } from '../command.js';
import { report } from '../report.js';

export default defineCommand({
  arguments: '[ref]',
  summary: 'End a running command and its descendants: TERM, then KILL after 5 s.',
  options: shared(['dir', 'session', 'json']),
  examples: [['spill stop k3f9a2', 'end a run that `spill --detach` started']],
  run: async ([ref], flags) => report(await stop(ref, flags), flags),
});
