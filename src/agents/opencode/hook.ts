import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { resolveSettings } from '../../settings/settings.js';
import { bufferSource } from '../../text/source.js';
import { anyMentions, openHarnessFile, withPointer } from '../hook/harness-file.js';
import { intercept } from '../hook/intercept.js';
import { cancelledOutcome } from '../hook/outcomes.js';
import { fullProgram, hintProgram } from '../hook/program.js';
import { integerAt, textAt, textsAt, valueAt } from '../json.js';
import { withGrants } from './permissions.js';

export const AFTER_EVENT = /tool\.execute\.after/;
const LIMIT_BYTES = 50 * 1024;
const WRITE_BUFFER_BYTES = 4096;
const METADATA_START = '\n\n<shell_metadata>\n';
const METADATA_TAG = /<(\/?shell_metadata)>/g;

/** What spill's OpenCode plugin asks: for its grants at start-up, then about each shell result. */
export function answer(payload: unknown): object | undefined {
  if (textAt(payload, 'event') === 'config') {
    return {
      permission: withGrants(
        valueAt(payload, 'permission'),
        ['spill', fullProgram()],
        resolveSettings().root,
      ),
    };
  }
  const shown = textAt(payload, 'output', 'output');
  if (textAt(payload, 'input', 'tool') !== 'bash' || shown === undefined) return undefined;

  const metadata = valueAt(payload, 'output', 'metadata');
  const exitCode = integerAt(metadata, 'exit');
  // OpenCode says in this block why a command has no status.
  const blockStart = exitCode === undefined ? shown.lastIndexOf(METADATA_START) : -1;
  const block = blockStart < 0 ? '' : shown.slice(blockStart);
  const wasCut = valueAt(metadata, 'truncated') === true;
  const wholePath = wasCut ? textAt(metadata, 'outputPath') : undefined;
  const reply = intercept({
    line: textAt(payload, 'input', 'args', 'command'),
    cwd: resolve(textAt(payload, 'directory') ?? '.', textAt(payload, 'input', 'args', 'workdir') ?? '.'),
    hostSessionId: textAt(payload, 'input', 'sessionID'),
    outcome: exitCode === undefined ? cancelledOutcome(block) : { state: 'exited', exitCode },
    output: wholePath
      ? openHarnessFile(wholePath)
      : bufferSource(Buffer.from(shown.slice(0, shown.length - block.length))),
    fitsInline: !wasCut,
    limitBytes: LIMIT_BYTES,
    cutsTo: 'limit',
    notes: wasCut ? partialNotes(wholePath) : [],
  });
  if (!reply) return undefined;
  const plugins = textsAt(payload, 'plugins');
  if (wholePath && (!plugins || anyMentions(plugins, AFTER_EVENT)))
    return { output: withPointer(shown, reply) };
  return { output: reply.text.replace(METADATA_TAG, '&lt;$1&gt;') + block.slice(1) };
}

function partialNotes(wholePath: string | undefined): string[] {
  if (!wholePath) return ['This output is partial: OpenCode cut it before spill saw it.'];
  // OpenCode can stop reading when a command exits, and does not say so. The sign is a whole number of write buffers.
  if (statSync(wholePath).size % WRITE_BUFFER_BYTES !== 0) return [];
  return [
    `This output may be partial: OpenCode seems to have stopped reading it early. To keep all of it, run the command as \`${hintProgram()} -- COMMAND\`.`,
  ];
}
