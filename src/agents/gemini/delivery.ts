import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { readHarnessSetting } from '../harness-settings.js';
import { pathsIn } from '../locations.js';
import { settingsFiles, userPath } from './locations.js';

const READ_TOOL = 'read_file';
const READ_TOOL_MAX_LINES = 2000;
/** The tool cuts a line at 2,000 UTF-16 units, and a character may take two. */
const OVERLONG_LINE = /^.{2001,}$/gm;
const FOLDED_PIECE = /.{1000}(?=.)/gu;

export interface Delivery {
  text: string;
  project: string;
  transcriptPath: string;
  /** Null for an output that must not be on disk. */
  call: string | null;
  sessionId: string;
}

/**
 * The reply that puts text in a tool result's place. Having Gemini CLI read it from a file keeps it an ordinary
 * result, which Gemini CLI goes on watching as untrusted. A denial always works, but arrives as an error.
 */
export function replyWith(delivery: Delivery): object {
  const path = mayRestrictReading(delivery.project) ? undefined : bestEffort(() => saveForReading(delivery));
  if (!path) return { decision: 'deny', reason: delivery.text };
  const tailToolCallRequest = { name: READ_TOOL, args: { file_path: path } };
  return { hookSpecificOutput: { hookEventName: 'AfterTool', tailToolCallRequest } };
}

/** Gemini CLI reads unasked from the folder where it keeps the outputs that it has cut itself. */
function saveForReading({ text, transcriptPath, call, sessionId }: Delivery): string | undefined {
  const chats = dirname(transcriptPath);
  const folded = text.replace(OVERLONG_LINE, (line) => line.replace(FOLDED_PIECE, '$&\n'));
  const isReadable = basename(chats) === 'chats' && folded.split('\n').length <= READ_TOOL_MAX_LINES;
  if (!call || !isReadable || !/^[\w-]+$/.test(sessionId)) return undefined;
  const path = join(chats, '../tool-outputs', `session-${sessionId}`, `spill-${call}.txt`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, folded, { mode: 0o600, flag: 'wx' });
  return path;
}

/** If the read were refused, the model would get that refusal and nothing of the command. */
function mayRestrictReading(project: string): boolean {
  const tools = (key: string) => readHarnessSetting(settingsFiles(project), 'tools', key);
  const namesReadTool = (list: unknown) => /read_?file/i.test(String(list));
  const policies = pathsIn(userPath('policies')).flatMap((path) =>
    (bestEffort(() => readFileSync(path, 'utf8')) ?? '').split('[[rule]]'),
  );
  return (
    (tools('core') !== undefined && !namesReadTool(tools('core'))) ||
    namesReadTool(tools('exclude')) ||
    namesReadTool(tools('confirmationRequired')) ||
    policies.some((rule) => /read_file|["']\*["']/.test(rule) && /["'](?:deny|ask_user)["']/.test(rule))
  );
}
