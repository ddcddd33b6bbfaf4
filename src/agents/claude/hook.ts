import { accessSync, constants, existsSync, fstatSync, ftruncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { resolveSettings } from '../../settings/settings.js';
import { writeFully } from '../../store/private-files.js';
import { fileSource, readBytes } from '../../text/source.js';
import { intercept } from '../hook/intercept.js';
import { claudeLimits } from './limits.js';
import { claudeTmpFolder } from './locations.js';
import { reopenForReading } from './output-file.js';
import { readBashCall } from './script.js';

/** Where the shell script puts the command's output file, so that nothing Node itself prints can land in it. */
export const OUTPUT_FD = 9;
/** Claude Code shows such an output as a picture. */
const IMAGE_START = 'data:image/';

/**
 * Runs after a Bash call, whose output went straight to Claude Code's file as it does without spill. If Claude
 * Code would cut that output, this saves it and leaves an excerpt in its place.
 */
export async function answer(_payload: unknown, [status, script]: string[]): Promise<object | undefined> {
  const exitCode = Number(status);
  if (script === undefined || !Number.isInteger(exitCode)) return;
  const { line, exports } = readBashCall(script);
  Object.assign(process.env, exports);
  chooseStore();

  const reader = reopenForReading(OUTPUT_FD);
  const { size, birthtimeMs } = fstatSync(reader);
  const limits = await claudeLimits(exitCode, line ?? '', size);
  const output = fileSource(reader, size);
  const isImage = readBytes(output, 0, IMAGE_START.length).toString() === IMAGE_START;
  if (isImage) return;
  const reply = intercept({
    line,
    cwd: undefined,
    hostSessionId: process.env.CLAUDE_CODE_SESSION_ID,
    outcome: {
      state: 'exited',
      exitCode,
      ...(birthtimeMs > 0 && { durationMs: Math.max(0, Math.round(Date.now() - birthtimeMs)) }),
    },
    output,
    fitsInline: size <= limits.bytes && readBytes(output, 0, size).toString().length <= limits.characters,
    limitBytes: limits.characters,
    cutsTo: 'preview',
  });
  if (!reply) return;
  // A background process may have written more since.
  const late = readBytes(fileSource(reader, fstatSync(reader).size), size, Infinity);
  ftruncateSync(OUTPUT_FD, 0);
  writeFully(OUTPUT_FD, Buffer.concat([Buffer.from(reply.text), late]), 0);
  return { saved: reply.path !== null };
}

function chooseStore(): void {
  const { env } = process;
  const { root, session } = resolveSettings();
  if (env.SANDBOX_RUNTIME) {
    // The sandbox's own temporary folder, where Claude Code keeps this output anyway, is always writable.
    if (!isWritable(root)) delete env.SPILL_DIR;
  } else if (!env.SPILL_DIR && existsSync(join(claudeTmpFolder(), basename(root), session))) {
    // This command is excluded from the sandbox, and the next `spill read` will run inside it.
    env.TMPDIR = claudeTmpFolder();
  }
}

function isWritable(folder: string): boolean {
  if (!existsSync(folder)) return isWritable(join(folder, '..'));
  return bestEffort(() => accessSync(folder, constants.W_OK) ?? true) === true;
}
