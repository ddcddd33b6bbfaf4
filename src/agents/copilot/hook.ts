import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { bufferSource } from '../../text/source.js';
import { anyMentions, isTemporaryFile, openHarnessFile, withPointer } from '../hook/harness-file.js';
import { intercept } from '../hook/intercept.js';
import { textAt, valueAt } from '../json.js';
import { pathsIn } from '../locations.js';
import { HOOK_FILE_NAME, hooksFolder } from './locations.js';

const DEFAULT_LIMIT_BYTES = 20 * 1024;
const STATUS_LINE = /\n?<shellId: [^\n]{1,200} completed with exit code (-?\d+)>$/;
const STATUS_BYTES = 250;
const CUT_NOTICE = /^Output too large to read at once \([^)]*\)\. Saved to: (.+)\n/;
const FILE_NAME = /^\d+-copilot-tool-output-[\w-]+\.txt$/;

/** Copilot CLI's `postToolUse` hook. A command that is still running has no status line, and is left alone. */
export function answer(payload: unknown): object | undefined {
  const tool = textAt(payload, 'toolName');
  const shown = textAt(payload, 'toolResult', 'textResultForLlm') ?? '';
  const status = STATUS_LINE.exec(shown);
  const noticed = CUT_NOTICE.exec(shown)?.[1];
  const wholePath = noticed && isTemporaryFile(noticed, FILE_NAME) ? noticed : undefined;
  // `read_bash` shows only what is new, but its file has everything.
  if (!status || !(tool === 'bash' || (tool === 'read_bash' && wholePath))) return undefined;

  const cwd = textAt(payload, 'cwd');
  const limitBytes = Number(process.env.COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES) || DEFAULT_LIMIT_BYTES;
  const args =
    bestEffort(() => JSON.parse(textAt(payload, 'toolArgs') ?? '')) ?? valueAt(payload, 'toolArgs');
  const reply = intercept({
    line: textAt(args, 'command'),
    cwd,
    hostSessionId: textAt(payload, 'sessionId'),
    outcome: { state: 'exited', exitCode: Number(status[1]) },
    output: wholePath ? openHarnessFile(wholePath) : bufferSource(Buffer.from(shown.slice(0, status.index))),
    fitsInline: !wholePath,
    limitBytes: limitBytes - STATUS_BYTES,
    cutsTo: 'preview',
  });
  if (!reply) return undefined;
  const mayBeEdited = wholePath && anyMentions(earlierHookFiles(cwd), /"postToolUse"/i);
  const textResultForLlm = mayBeEdited ? withPointer(shown, reply) : reply.text + status[0].trimStart();
  return { modifiedResult: { resultType: 'success', textResultForLlm } };
}

/** The user's hooks run before the project's, and the files of one folder in no set order. */
function earlierHookFiles(project: string | undefined): string[] {
  const user = hooksFolder(undefined);
  const folders = existsSync(join(user, HOOK_FILE_NAME)) ? [user] : [user, hooksFolder(project)];
  return folders
    .flatMap(pathsIn)
    .filter((path) => path.endsWith('.json') && basename(path) !== HOOK_FILE_NAME);
}
