import { resolve } from 'node:path';
import { render } from '../../reply/frame.js';
import { bufferSource } from '../../text/source.js';
import { intercept } from '../hook/intercept.js';
import { textAt, valueAt } from '../json.js';
import { settingsFiles } from './locations.js';
import { parseShellResult } from './result.js';
import { noteSession } from './session.js';

const DEFAULT_INLINE_CHARACTERS = 40_000;
/** No setting is worth reading for less. */
const SMALL_CHARACTERS = 8000;
const TERMINAL = { scrollbackRows: 50_000, columns: 80 };

/** Gemini CLI's `AfterTool` hook. */
export async function answer(payload: unknown): Promise<object | undefined> {
  const response = valueAt(payload, 'tool_response');
  const content = textAt(response, 'llmContent') ?? '';
  const result = parseShellResult(content, textAt(response, 'returnDisplay'));
  const isShellResult =
    textAt(payload, 'hook_event_name') === 'AfterTool' &&
    textAt(payload, 'tool_name') === 'run_shell_command';
  // An error, such as a sandbox's request for more access, is Gemini CLI's to act on.
  if (!isShellResult || !result || valueAt(response, 'error')) return undefined;

  const project = textAt(payload, 'cwd') ?? process.cwd();
  const hostSessionId = textAt(payload, 'session_id');
  if (hostSessionId) noteSession(project, hostSessionId);
  const limit =
    content.length > SMALL_CHARACTERS ? await inlineCharacters(project) : DEFAULT_INLINE_CHARACTERS;
  const reply = intercept({
    line: textAt(payload, 'tool_input', 'command'),
    cwd: resolve(project, textAt(payload, 'tool_input', 'dir_path') ?? '.'),
    hostSessionId,
    outcome: result.outcome,
    output: bufferSource(withLineEnd(result.output)),
    fitsInline: content.length <= limit,
    limitBytes: limit,
    cutsTo: 'limit',
    notes: partialNotes(result.output, Array.isArray(valueAt(response, 'returnDisplay'))),
  });
  if (!reply) return undefined;

  // Gemini CLI asks before it runs a path that it saw in untrusted text, so spill's own lines stand outside the tags.
  const { layout = [] } = reply;
  const bodyStart = layout.findIndex(({ role }) => role !== 'own');
  const header = layout.slice(0, bodyStart < 0 ? undefined : bodyStart);
  const body = reply.layout ? render(layout.slice(header.length)) : reply.text;
  const text = render(header.filter((line) => line.text)) + result.withOutput(body);
  const transcriptPath = textAt(payload, 'transcript_path') ?? '';
  const { replyWith } = await import('./delivery.js');
  return replyWith({ text, project, transcriptPath, call: reply.call, sessionId: hostSessionId ?? '' });
}

/** Adding it to the string would copy megabytes once more. */
function withLineEnd(text: string): Buffer {
  const bytes = Buffer.alloc(Buffer.byteLength(text) + 1, '\n');
  bytes.write(text);
  return bytes;
}

async function inlineCharacters(project: string): Promise<number> {
  const { readHarnessSetting } = await import('../harness-settings.js');
  const configured = readHarnessSetting(settingsFiles(project), 'tools', 'truncateToolOutputThreshold');
  return typeof configured === 'number' && configured > 0 ? configured : DEFAULT_INLINE_CHARACTERS;
}

function partialNotes(output: string, ranInTerminal: boolean): string[] {
  if (/\[GEMINI_CLI_WARNING: Output truncated[^\n]*$/.test(output.slice(-200))) {
    return ['This output is partial: Gemini CLI dropped its start before spill saw it.'];
  }
  const rows = (line: string) => Math.max(1, Math.ceil(line.length / TERMINAL.columns));
  return ranInTerminal &&
    output.split('\n').reduce((sum, line) => sum + rows(line), 0) >= TERMINAL.scrollbackRows
    ? ["This output may be partial: Gemini CLI's terminal keeps only the last 50,000 rows."]
    : [];
}
