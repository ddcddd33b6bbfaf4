import { join, resolve } from 'node:path';
import { bufferSource } from '../../text/source.js';
import { readHarnessSetting } from '../harness-settings.js';
import { anyMentions, isTemporaryFile, openHarnessFile, withPointer } from '../hook/harness-file.js';
import { intercept } from '../hook/intercept.js';
import { cancelledOutcome } from '../hook/outcomes.js';
import { integerAt, textAt, textsAt, valueAt } from '../json.js';
import { pathsIn } from '../locations.js';
import { EXTENSION_NAME, piFolder } from './locations.js';

const LIMIT_BYTES = 50 * 1024;
/** pi's last line after a failure, such as `Command timed out after 5 seconds`. */
const STATUS_LINE = /(?:^|\n\n)Command (?:exited with code (\d+)|timed out|aborted|terminated)[^\n]{0,300}$/;
/** After a timeout, only this notice has the file's path. */
const CUT_NOTICE = /\n\n\[Showing [^\n]{1,120} Full output: ([^\n]+)\]$/;
const FILE_NAME = /^pi-bash-[\w-]+\.log$/;

/** What spill's pi extension asks about each shell result. */
export function answer(payload: unknown): object | undefined {
  const shown = textAt(payload, 'content', 0, 'text');
  if (shown === undefined) return undefined;
  const status = valueAt(payload, 'isError') === true ? STATUS_LINE.exec(shown) : null;
  const body = shown.slice(0, status?.index);
  const exitCode = integerAt(payload, 'exitCode');
  const wasCancelled = status !== null && status[1] === undefined;
  // pi drops the status once an extension has replaced the text.
  if (exitCode === undefined && !wasCancelled) return undefined;

  const noticed = wasCancelled ? CUT_NOTICE.exec(body)?.[1] : undefined;
  const wholePath =
    textAt(payload, 'fullOutputPath') ??
    (noticed && isTemporaryFile(noticed, FILE_NAME) ? noticed : undefined);
  const cwd = textAt(payload, 'cwd') ?? '.';
  const reply = intercept({
    line: textAt(payload, 'input', 'command'),
    cwd,
    hostSessionId: textAt(payload, 'sessionId'),
    outcome: exitCode === undefined ? cancelledOutcome(status?.[0] ?? '') : { state: 'exited', exitCode },
    output: wholePath ? openHarnessFile(wholePath) : bufferSource(Buffer.from(body)),
    fitsInline: !wholePath,
    limitBytes: LIMIT_BYTES,
    cutsTo: 'limit',
  });
  if (!reply) return undefined;
  if (wholePath && anyMentions(earlierExtensions(cwd), /tool_result/))
    return { text: withPointer(shown, reply) };
  return { text: reply.text + (wasCancelled ? `\n${status[0].trim()}` : '') };
}

/** pi runs the project's extensions and then the user's: first those in its settings, then the folder's by name. */
function earlierExtensions(project: string): string[] {
  const inOrder = [piFolder(project), piFolder(undefined)].flatMap((folder) => [
    ...(textsAt(readHarnessSetting([join(folder, 'settings.json')]), 'extensions') ?? []).map((path) =>
      resolve(folder, path.replace(/^~(?=\/)/, process.env.HOME ?? '~')),
    ),
    ...pathsIn(join(folder, 'extensions')),
  ]);
  const own = inOrder.findIndex((path) => path.endsWith(`/extensions/${EXTENSION_NAME}`));
  // An extension may be a folder of files.
  return inOrder
    .slice(0, Math.max(0, own))
    .flatMap((path) => [path, ...pathsIn(path), ...pathsIn(join(path, 'src'))]);
}
