// OpenCode, Copilot CLI and pi cut a long output and keep all of it in a file, which is what spill excerpts.
import { fstatSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import type { Reply } from '../../capture/reply.js';
import { bestEffort } from '../../errors.js';
import { describeStatus } from '../../outcome.js';
import { type Hint, hintText } from '../../reply/hints.js';
import { openForReading } from '../../store/private-files.js';
import { noteLine, shellQuote } from '../../text/format.js';
import { type ByteSource, fileSource } from '../../text/source.js';
import { hintProgram } from './program.js';

export function openHarnessFile(path: string): ByteSource {
  const fd = openForReading(path);
  return fileSource(fd, fstatSync(fd).size);
}

/** For a path from a result's text: a command can print such a notice itself, to have any file shown. */
export function isTemporaryFile(path: string, name: RegExp): boolean {
  return resolve(dirname(path)) === resolve(tmpdir()) && name.test(basename(path));
}

/** Whether any of these plugins names the event by which it could edit a result. */
export function anyMentions(paths: string[], event: RegExp): boolean {
  return paths.some((path) => bestEffort(() => event.test(readFileSync(path, 'latin1'))));
}

/**
 * For a result that a plugin before spill may have edited, such as one that takes out secrets. That plugin has not
 * seen the file, so nothing of it is quoted. The commands in this note pass through the plugin like any other.
 */
export function withPointer(shown: string, reply: Reply): string {
  const { path } = reply;
  if (!path) return shown;
  const hint = (call: Hint) =>
    `\`${hintText(call, { path, ref: shellQuote(path), program: hintProgram() })}\``;
  const ways = `List its failures with ${hint({ command: 'failures' })}, or search it with ${hint({ command: 'grep', patterns: ['PATTERN'] })}.`;
  return `${noteLine(`${describeStatus(reply)}. The whole output is saved.`)}\n${ways}\n\n${shown}`;
}
